#include "methods/pencil/fit.hpp"

#include <cmath>
#include <utility>

#include "harness/core/interrupt.hpp"
#include "methods/pencil/shortcuts.hpp"

namespace phenoproof::pencil {
namespace {

// Halving [0, 2] seven times leaves an interval under the published 0.02.
constexpr double kLargestCost = 2;
constexpr int kTrials = 7;
constexpr double kKeptShareLimit = 0.1;
// Less than the search resolves of c, which is on the same scale.
constexpr double kLightPenalty = 0.01;

std::vector<float> shuffle_some(std::vector<float> values, double rate, Random random) {
  Indices chosen = random.permutation(values.size());
  chosen.resize(static_cast<size_t>(static_cast<double>(values.size()) * rate));
  std::vector<float> moved = pick(values, chosen);
  random.shuffle(moved);
  for (size_t i = 0; i < chosen.size(); ++i) values[chosen[i]] = moved[i];
  return values;
}

// Once past its first steps, the kept share rises or levels off.
bool is_settled(double earlier_least_kept, double later_least_kept) {
  return std::min(earlier_least_kept, later_least_kept) > 2 * kKeptShareLimit &&
         later_least_kept > 0.95 * earlier_least_kept;
}

// A heavier penalty may go on closing gates for hundreds of steps, and only then bring the kept share down.
bool has_light_penalty(const Training& training) {
  double gates = 0;
  for (size_t j = 0; j < training.network.genes(); ++j) gates += std::abs(training.network.gates.row(0)[j]);
  return training.options.lambda_l1 * gates < kLightPenalty;
}

class Fitter {
 public:
  Fitter(Trainer& trainer, size_t genes, const FitOptions& options, const Random& random,
         const ReportShare& report)
      : trainer_(trainer), genes_(genes), options_(options), random_(random), report_(report) {}

  double search_cost(const std::vector<float>& values) const {
    const Targets targets = weigh_targets(
        shuffle_some(values, options_.shuffle_rate, random_.child("shuffle")), options_.class_weights);
    // The warm-up involves neither the cost nor the rejector, so the trials share it.
    const Network warmed = warm_up(targets);
    double low = 0;
    double high = kLargestCost;
    for (int trial = 1; trial <= kTrials; ++trial) {
      const double cost = (low + high) / 2;
      (keeps_noise(start(targets, warmed, Phase::main, cost)) ? high : low) = cost;
      report(search_share() * trial / kTrials);
    }
    return low;
  }

  Network train(const std::vector<float>& values, double cost) const {
    const Targets targets = weigh_targets(values, options_.class_weights);
    Training training = start(targets, warm_up(targets), Phase::main, cost);
    while (training.steps_done < options_.steps) {
      advance(training, options_.steps);
      const double done = static_cast<double>(training.steps_done) / static_cast<double>(options_.steps);
      report(search_share() + (1 - search_share()) * done);
    }
    return training.network;
  }

 private:
  Training start(const Targets& targets, const Network& network, Phase phase, double cost) const {
    TrainingOptions training = options_.training;
    training.cost = cost;
    return {targets, network, phase, training, random_.child("dropout")};
  }

  // One period of a phase that has so many steps. Gives the least share of the cells that was kept.
  double advance(Training& training, size_t steps) const {
    stop_if_interrupted();
    const size_t count = std::min(kPeriodSteps, steps - training.steps_done);
    if (!options_.shortcuts || training.phase == Phase::warm_up)
      return trainer_.advance(training, count).least_kept;
    if (training.steps_done + count == steps) {
      // The network is used with all its genes, so it ends on them.
      training.open_genes.reset();
      return trainer_.advance(training, count).least_kept;
    }
    if (training.steps_done == 0) {
      // Most gates close within the first steps.
      const double early = trainer_.advance(training, count / 2).least_kept;
      update_open_genes(training);
      const double late = trainer_.advance(training, count / 2).least_kept;
      update_open_genes(training);
      return std::min(early, late);
    }
    const Period period = trainer_.advance(training, count);
    shed_dead_units(period, training);
    update_open_genes(training);
    return period.least_kept;
  }

  Network warm_up(const Targets& targets) const {
    const size_t classes = options_.class_weights.size();
    Network initial = initial_network(genes_, classes, random_.child("initial"));
    if (classes == 0) return initial;
    Training training = start(targets, initial, Phase::warm_up, 0);
    while (training.steps_done < options_.warm_up_steps) advance(training, options_.warm_up_steps);
    return training.network;
  }

  // One trial of the search: whether over a tenth of the cells are kept in the end.
  bool keeps_noise(Training training) const {
    for (double earlier = 0; training.steps_done < options_.steps;) {
      const double later = advance(training, options_.steps);
      if (options_.shortcuts && is_settled(std::exchange(earlier, later), later) &&
          has_light_penalty(training))
        return true;
    }
    // A step counts the kept cells before it changes anything.
    return trainer_.advance(training, 1).least_kept > kKeptShareLimit;
  }

  double search_share() const { return options_.cost ? 0 : 0.8; }

  void report(double share) const {
    if (report_) report_(share);
  }

  Trainer& trainer_;
  size_t genes_;
  const FitOptions& options_;
  Random random_;
  const ReportShare& report_;
};

}  // namespace

FitResult fit(const Matrix& standardised, const std::vector<float>& targets, const FitOptions& options,
              const Random& random, const ReportShare& report) {
  Trainer trainer(standardised);
  const Fitter fitter(trainer, standardised.columns(), options, random, report);
  const double cost = options.cost ? *options.cost : fitter.search_cost(targets);
  return {fitter.train(targets, cost), cost};
}

}  // namespace phenoproof::pencil
