#include "methods/pencil/fit.hpp"

#include "methods/pencil/trial.hpp"

namespace phenoproof::pencil {
namespace {

// Halving [0, 2] seven times leaves an interval under the published 0.02.
constexpr double kLargestCost = 2;
constexpr int kTrials = 7;

std::vector<float> shuffle_some(std::vector<float> values, double rate, Random random) {
  Indices chosen = random.permutation(values.size());
  chosen.resize(static_cast<size_t>(static_cast<double>(values.size()) * rate));
  std::vector<float> moved = pick(values, chosen);
  random.shuffle(moved);
  for (size_t i = 0; i < chosen.size(); ++i) values[chosen[i]] = moved[i];
  return values;
}

class Fitter {
 public:
  Fitter(const Matrix& standardised, const FitOptions& options, const Random& random,
         const ReportShare& report)
      : design_(standardised, DesignMatrix::Use::training),
        options_(options),
        random_(random),
        report_(report) {}

  double search_cost(const std::vector<float>& values) const {
    const Targets targets = weigh_targets(
        shuffle_some(values, options_.shuffle_rate, random_.child("shuffle")), options_.class_weights);
    // The warm-up involves neither the cost nor the rejector, so the trials share it.
    const Network warmed = warm_up(targets);
    double low = 0;
    double high = kLargestCost;
    for (int trial = 1; trial <= kTrials; ++trial) {
      const double cost = (low + high) / 2;
      Trainer trainer = start(targets, warmed, Phase::main, cost);
      (keeps_noise(trainer, options_.steps, options_.quick_search) ? high : low) = cost;
      report(search_share() * trial / kTrials);
    }
    return low;
  }

  Network train(const std::vector<float>& values, double cost) const {
    const Targets targets = weigh_targets(values, options_.class_weights);
    Trainer trainer = start(targets, warm_up(targets), Phase::main, cost);
    for (size_t step = 0; step < options_.steps; ++step) {
      trainer.step();
      const double done = static_cast<double>(step + 1) / static_cast<double>(options_.steps);
      report(search_share() + (1 - search_share()) * done);
    }
    return trainer.network();
  }

 private:
  Trainer start(const Targets& targets, const Network& network, Phase phase, double cost) const {
    TrainingOptions training = options_.training;
    training.cost = cost;
    return {design_, targets, network, phase, training, random_.child("dropout")};
  }

  Network warm_up(const Targets& targets) const {
    const size_t classes = options_.class_weights.size();
    Network initial = initial_network(design_.genes(), classes, random_.child("initial"));
    if (classes == 0) return initial;
    Trainer trainer = start(targets, initial, Phase::warm_up, 0);
    for (size_t step = 0; step < options_.warm_up_steps; ++step) trainer.step();
    return trainer.network();
  }

  double search_share() const {
    if (options_.cost) return 0;
    return options_.quick_search ? 0.7 : 0.875;
  }

  void report(double share) const {
    if (report_) report_(share);
  }

  DesignMatrix design_;
  const FitOptions& options_;
  Random random_;
  const ReportShare& report_;
};

}  // namespace

FitResult fit(const Matrix& standardised, const std::vector<float>& targets, const FitOptions& options,
              const Random& random, const ReportShare& report) {
  const Fitter fitter(standardised, options, random, report);
  const double cost = options.cost ? *options.cost : fitter.search_cost(targets);
  return {fitter.train(targets, cost), cost};
}

}  // namespace phenoproof::pencil
