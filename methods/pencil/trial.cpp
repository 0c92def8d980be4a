#include "methods/pencil/trial.hpp"

#include <cmath>

namespace phenoproof::pencil {
namespace {

constexpr double kKeptShareLimit = 0.1;
// Trials are reviewed this often, which is longer than the swing that Adam's momentum gives a parameter.
constexpr size_t kReviewSteps = 20;
// A closed gate leaves weights around 1e-6 and an open one above 1e-3; few lie between.
constexpr float kDeadGeneWeight = 1e-4F;
constexpr float kDeadUnitWeight = 3e-3F;

float largest_magnitude(const float* values, size_t count) {
  float largest = 0;
  for (size_t j = 0; j < count; ++j) largest = std::max(largest, std::abs(values[j]));
  return largest;
}

// What a trial did since its last review.
class Activity {
 public:
  explicit Activity(const Network& network)
      : genes_(network.genes()), units_(network.rejector.weights.width()) {}

  void record(const Trainer& trainer, bool with_weights) {
    least_kept_ = std::min(least_kept_, trainer.kept_share());
    const float* const output_weights = trainer.network().rejector.output_weights.row(0);
    for (size_t j = 0; j < units_.size(); ++j) units_[j] = std::max(units_[j], std::abs(output_weights[j]));
    if (!with_weights) return;
    for (const FloatMatrix* weights : {&trainer.rejector_weights(), &trainer.predictor_weights()}) {
      for (size_t j = 0; j < genes_.size(); ++j) {
        genes_[j] = std::max(genes_[j], largest_magnitude(weights->row(j), weights->width()));
      }
    }
  }

  double least_kept() const { return least_kept_; }

  // Shedding rebuilds the work space, so it waits until that pays.
  void shed_the_dead(Trainer& trainer) const {
    Indices genes = indices_where(genes_.size(), [&](size_t j) { return genes_[j] > kDeadGeneWeight; });
    Indices units = order_by(units_.size(), [&](uint32_t j) { return -units_[j]; });
    const auto live_units =
        std::count_if(units_.begin(), units_.end(), [](float v) { return v > kDeadUnitWeight; });
    units.resize(pad_to_lanes(std::max<size_t>(static_cast<size_t>(live_units), 1)));
    if (genes.size() * 4 > genes_.size() * 3) genes = all_indices(genes_.size());
    if (genes.size() < genes_.size() || units.size() < units_.size()) trainer.restrict_to(genes, units);
  }

 private:
  double least_kept_ = 1;
  std::vector<float> genes_;
  std::vector<float> units_;
};

}  // namespace

bool keeps_noise(Trainer& trainer, size_t steps, bool quick) {
  Activity activity(trainer.network());
  int high_reviews = 0;
  for (size_t step = 1; step <= steps; ++step) {
    trainer.step();
    if (!quick) continue;
    activity.record(trainer, step % kReviewSteps == 0 || step % kReviewSteps == kReviewSteps - 3);
    if (step % kReviewSteps != 0) continue;
    high_reviews = activity.least_kept() > 4 * kKeptShareLimit ? high_reviews + 1 : 0;
    if (high_reviews == 4) return true;
    activity.shed_the_dead(trainer);
    activity = Activity(trainer.network());
  }
  const std::vector<float> confidences = evaluate(trainer.network(), trainer.design()).confidences;
  const auto kept = std::count_if(confidences.begin(), confidences.end(), [](float r) { return r > 0; });
  return static_cast<double>(kept) > kKeptShareLimit * static_cast<double>(confidences.size());
}

}  // namespace phenoproof::pencil
