#include "methods/pencil/trial.hpp"

#include <cmath>
#include <optional>
#include <utility>

namespace phenoproof::pencil {
namespace {

constexpr double kKeptShareLimit = 0.1;
// Longer than the swing that Adam's momentum gives a parameter.
constexpr size_t kReviewSteps = 20;
// Adam's momentum averages gradients over about ten steps, so sampling them this often changes little.
constexpr size_t kStepsPerFullStep = 4;
constexpr float kDeadUnitWeight = 3e-3F;
// A closed gate leaves weights around 1e-6 and an open one above 1e-3; few lie between.
constexpr float kClosedGeneWeight = 1e-4F;

// What a trial did between two reviews.
struct Period {
  double least_kept = 1;
  /// The largest magnitude of each rejector unit's output weight.
  std::vector<float> weights = {};

  void record(const Trainer& trainer) {
    least_kept = std::min(least_kept, trainer.kept_share());
    const FloatMatrix& output_weights = trainer.network().rejector.output_weights;
    weights.resize(output_weights.width());
    for (size_t j = 0; j < weights.size(); ++j)
      weights[j] = std::max(weights[j], std::abs(output_weights.row(0)[j]));
  }
};

// Once past its first steps, the kept share rises or levels off.
bool is_settled(const Period& earlier, const Period& later) {
  return std::min(earlier.least_kept, later.least_kept) > 2 * kKeptShareLimit &&
         later.least_kept > 0.95 * earlier.least_kept;
}

void shed_dead_units(const Period& period, Trainer& trainer) {
  const std::vector<float>& weights = period.weights;
  Indices units = order_by(weights.size(), [&](uint32_t j) { return -weights[j]; });
  const auto live =
      std::count_if(weights.begin(), weights.end(), [](float weight) { return weight > kDeadUnitWeight; });
  units.resize(pad_to_lanes(std::max<size_t>(static_cast<size_t>(live), 1)));
  if (units.size() < weights.size()) trainer.keep_units(units);
}

float largest_weight(const Branch& branch, size_t gene) {
  float largest = 0;
  for (size_t j = 0; j < branch.weights.width(); ++j)
    largest = std::max(largest, std::abs(branch.weights.row(gene)[j]));
  return largest;
}

// Genes with closed gates cannot be shed: some open again, and without them the search finds too high a cost.
// They only sit out the products between full steps.
void update_open_genes(const Trainer& trainer, std::optional<DesignMatrix>& open) {
  const Network& network = trainer.network();
  const Indices genes = indices_where(network.genes(), [&](size_t j) {
    const float predictor =
        std::abs(network.predictor_gates.row(0)[j]) * largest_weight(network.predictor, j);
    return std::abs(network.gates.row(0)[j]) * std::max(largest_weight(network.rejector, j), predictor) >
           kClosedGeneWeight;
  });
  const bool still_fits =
      open && genes.size() * 4 > open->genes() * 3 &&
      std::includes(open->positions().begin(), open->positions().end(), genes.begin(), genes.end());
  if (still_fits) return;
  open.reset();
  if (genes.size() * 4 < network.genes() * 3) open = trainer.design().with_genes(genes);
}

}  // namespace

bool keeps_noise(Trainer& trainer, size_t steps, bool quick) {
  Period earlier{.least_kept = 0};
  Period current;
  std::optional<DesignMatrix> open_genes;
  for (size_t step = 0; step < steps;) {
    trainer.step(open_genes && step % kStepsPerFullStep != 0 ? *open_genes : trainer.design());
    current.record(trainer);
    if (++step % kReviewSteps != 0 || !quick) continue;
    if (is_settled(earlier, current)) return true;
    shed_dead_units(current, trainer);
    // Dropout makes a regression's gradients noisy, and a reused one would multiply that noise.
    if (trainer.network().classes > 0) update_open_genes(trainer, open_genes);
    earlier = std::exchange(current, {});
  }
  const std::vector<float> confidences = evaluate(trainer.network(), trainer.design()).confidences;
  const auto kept = std::count_if(confidences.begin(), confidences.end(), [](float r) { return r > 0; });
  return static_cast<double>(kept) > kKeptShareLimit * static_cast<double>(confidences.size());
}

}  // namespace phenoproof::pencil
