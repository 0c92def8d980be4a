#include "methods/pencil/training.hpp"

#include <cmath>

namespace phenoproof::pencil {
namespace {

constexpr double kRejectorDecay = 1e-3;
constexpr double kWarmUpDecay = 1e-4;
constexpr double kWarmUpL1 = 1e-6;
// Adam's momentum averages gradients over about ten steps, so sampling them this often changes little.
constexpr size_t kStepsPerFullStep = 5;

// A triangle wave of period 200 from 1e-4 up to 1.
double cyclic_factor(size_t step) {
  return 1e-4 + (1 - 1e-4) * (1 - std::abs(static_cast<double>(step % 200) / 100 - 1));
}

AdamStep adam_step(size_t step, double rate, double decay) {
  const auto count = static_cast<double>(step + 1);
  return {static_cast<float>(decay), static_cast<float>(rate / (1 - std::pow(0.9, count))),
          static_cast<float>(1 / std::sqrt(1 - std::pow(0.999, count)))};
}

}  // namespace

Targets weigh_targets(std::vector<float> values, const std::vector<double>& class_weights) {
  const auto weight_of = [&](float value) {
    return class_weights.empty() ? 1 : class_weights[static_cast<size_t>(value)];
  };
  double total = 0;
  for (const float value : values) total += weight_of(value);
  std::vector<float> weights;
  for (const float value : values) weights.push_back(static_cast<float>(weight_of(value) / total));
  return {std::move(values), std::move(weights)};
}

Training::Training(const Targets& of_cells, Network start, Phase in_phase,
                   const TrainingOptions& with_options, const Random& for_dropout)
    : targets(of_cells),
      phase(in_phase),
      options(with_options),
      dropout(for_dropout),
      network(std::move(start)),
      first_moments(network.genes(), network.classes),
      second_moments(first_moments) {}

Loss Training::loss() const {
  return {network.classes, phase == Phase::main, static_cast<float>(options.cost)};
}

std::vector<Step> Training::next_steps(size_t count) {
  const bool warm_up = phase == Phase::warm_up;
  std::vector<Step> steps;
  for (size_t k = 0; k < count; ++k, ++steps_done) {
    const AdamStep predictor = adam_step(steps_done, options.learning_rate * cyclic_factor(steps_done),
                                         warm_up ? kWarmUpDecay : options.lambda_l2);
    steps.push_back({.rejector = adam_step(steps_done, options.learning_rate, kRejectorDecay),
                     .predictor = predictor,
                     .gates = warm_up ? predictor : adam_step(steps_done, options.learning_rate, 0),
                     .gate_penalty = static_cast<float>(warm_up ? kWarmUpL1 : options.lambda_l1),
                     .dropout = {static_cast<float>(options.dropout), static_cast<uint32_t>(dropout.bits())},
                     .all_genes = k % kStepsPerFullStep == 0});
  }
  return steps;
}

}  // namespace phenoproof::pencil
