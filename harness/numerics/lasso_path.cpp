#include "harness/numerics/lasso_path.hpp"

#include <functional>

namespace phenoproof {
namespace {

double absolute_sum(const Numbers& weights) {
  double sum = 0;
  for (const double weight : weights) sum += std::abs(weight);
  return sum;
}

}  // namespace

LassoPath::LassoPath(SmoothLoss& loss)
    : loss_(loss),
      weights_(loss.predictors()),
      gradients_(weights_.size()),
      value_(loss.move_to(weights_)),
      emptying_penalty_(check(all_indices(weights_.size()), 0)),
      penalty_(emptying_penalty_) {}

bool LassoPath::fit(double penalty, double tolerance) {
  constexpr size_t kMostNewtonSteps = 100;
  if (penalty >= emptying_penalty_) return true;
  const auto is_strong = [&](size_t j) {
    return weights_[j] != 0 || std::abs(gradients_[j]) > 2 * penalty - penalty_;
  };
  Indices strong = indices_where(weights_.size(), is_strong);
  Indices weak = indices_where(weights_.size(), std::not_fn(is_strong));
  predict_weights(penalty);
  const double allowed = tolerance * penalty;
  for (size_t step = 0; step < kMostNewtonSteps; ++step) {
    double miss = check(strong, penalty);
    if (miss <= allowed) {
      miss = check(weak, penalty);
      if (miss <= allowed) return true;
      const auto missed =
          std::ranges::stable_partition(weak, [&](size_t j) { return std::abs(gradients_[j]) <= penalty; });
      strong.append_range(missed);
      weak.erase(missed.begin(), weak.end());
    }
    // The expansion is only so good, so a step far from the optimum is not worth solving exactly.
    if (!newton_step(strong, penalty, std::max(0.05 * miss, allowed / 4))) break;
  }
  return false;
}

// Continues the line through the last two fits, in the logarithm of the penalty.
void LassoPath::predict_weights(double penalty) {
  if (penalty >= penalty_) return;
  const Numbers earlier = std::exchange(earlier_weights_, weights_);
  if (!earlier.empty()) {
    const double reach = std::log(penalty / penalty_) / std::log(penalty_ / earlier_penalty_);
    Numbers predicted = weights_;
    for (size_t j = 0; j < predicted.size(); ++j) {
      predicted[j] += reach * (weights_[j] - earlier[j]);
      if (predicted[j] * weights_[j] <= 0) predicted[j] = 0;
    }
    if (!try_weights(predicted, penalty)) loss_.move_to(weights_);
  }
  earlier_penalty_ = std::exchange(penalty_, penalty);
}

bool LassoPath::try_weights(const Numbers& weights, double penalty) {
  constexpr double kRounding = 1e-12;
  const double value = loss_.move_to(weights);
  const double rise = value - value_ + penalty * (absolute_sum(weights) - absolute_sum(weights_));
  if (!std::isfinite(rise) || rise > kRounding * (1 + std::abs(value_))) return false;
  weights_ = weights;
  value_ = value;
  return true;
}

double LassoPath::check(const Indices& predictors, double penalty) {
  double miss = 0;
  for (const uint32_t j : predictors) {
    const double gradient = gradients_[j] = loss_.gradient(j);
    miss = std::max(miss, weights_[j] == 0 ? std::abs(gradient) - penalty
                                           : std::abs(gradient - std::copysign(penalty, weights_[j])));
  }
  return miss;
}

bool LassoPath::newton_step(const Indices& candidates, double penalty, double tolerance) {
  constexpr size_t kMostHalvings = 30;
  Indices active = candidates;
  std::erase_if(active, [&](size_t j) { return weights_[j] == 0 && std::abs(gradients_[j]) <= penalty; });
  Numbers moved = pick(weights_, active);
  descend_accelerated(*loss_.expand(active, pick(gradients_, active)), moved, penalty, tolerance);
  Numbers proposed = weights_;
  for (size_t k = 0; k < active.size(); ++k) proposed[active[k]] = moved[k];
  for (size_t halving = 0; halving < kMostHalvings; ++halving) {
    if (try_weights(proposed, penalty)) return true;
    for (const uint32_t j : active) proposed[j] = (proposed[j] + weights_[j]) / 2;
  }
  loss_.move_to(weights_);
  return false;
}

}  // namespace phenoproof
