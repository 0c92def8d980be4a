#include "harness/numerics/coordinate_descent.hpp"

#include <Eigen/Cholesky>
#include <array>

#include "harness/numerics/ranks.hpp"

namespace phenoproof {
namespace {

struct LargestMove {
  double of_weight = 0;
  double of_gradient = 0;
};

LargestMove sweep_coordinates(Quadratic& quadratic, std::span<double> weights, Penalty penalty) {
  LargestMove largest;
  for (size_t j = 0; j < weights.size(); ++j) {
    const double own = quadratic.curvature(j);
    if (!(own > 0)) continue;
    const double step =
        soft_threshold(quadratic.gradient(j) + own * weights[j], penalty.l1) / (own + penalty.l2) -
        weights[j];
    if (step == 0) continue;
    weights[j] += step;
    quadratic.move(j, step);
    largest = {std::max(largest.of_weight, std::abs(step)),
               std::max(largest.of_gradient, own * std::abs(step))};
  }
  return largest;
}

// The last few sweeps, and the jump to where they seem to lead.
class SweepHistory {
 public:
  static constexpr int kDepth = 5;

  SweepHistory(Quadratic& quadratic, std::span<double> weights)
      : quadratic_(quadratic), weights_(weights), steps_(std::ssize(weights), kDepth) {}

  LargestMove sweep(int slot, double penalty) {
    const Eigen::Map<const Eigen::VectorXd> weights(weights_.data(), std::ssize(weights_));
    steps_.col(slot) = -weights;
    const LargestMove largest = sweep_coordinates(quadratic_, weights_, {.l1 = penalty});
    steps_.col(slot) += weights;
    past_weights_[slot].assign_range(weights_);
    past_states_[slot].assign_range(quadratic_.state());
    return largest;
  }

  // Takes the mixture of the sweeps whose steps most nearly cancel, if it lowers the objective.
  void extrapolate(double penalty) {
    Eigen::Matrix<double, kDepth, kDepth> products = steps_.transpose().lazyProduct(steps_);
    products.diagonal() *= 1 + 1e-12;
    Mixture shares = products.ldlt().solve(Mixture::Ones());
    shares /= shares.sum();
    if (!shares.allFinite()) return;
    Numbers gradients(weights_.size());
    for (size_t j = 0; j < gradients.size(); ++j) gradients[j] = quadratic_.gradient(j);
    mix(past_weights_, shares, weights_);
    mix(past_states_, shares, quadratic_.state());
    const Numbers& before = past_weights_.back();
    double change = 0;
    for (size_t j = 0; j < gradients.size(); ++j) {
      change += penalty * (std::abs(weights_[j]) - std::abs(before[j])) -
                (weights_[j] - before[j]) * (gradients[j] + quadratic_.gradient(j)) / 2;
    }
    if (change < 0) return;
    std::ranges::copy(before, weights_.begin());
    std::ranges::copy(past_states_.back(), quadratic_.state().begin());
  }

 private:
  using Mixture = Eigen::Matrix<double, kDepth, 1>;
  using Past = std::array<Numbers, kDepth>;

  // From differences, since the shares can be large and of both signs.
  static void mix(const Past& past, const Mixture& shares, std::span<double> latest) {
    for (int slot = 0; slot + 1 < kDepth; ++slot) {
      for (size_t i = 0; i < latest.size(); ++i) latest[i] += shares[slot] * (past[slot][i] - past.back()[i]);
    }
  }

  Quadratic& quadratic_;
  std::span<double> weights_;
  Eigen::Matrix<double, Eigen::Dynamic, kDepth> steps_;
  Past past_weights_;
  Past past_states_;
};

}  // namespace

void descend(std::span<const double> gram, std::span<double> gradient, std::span<double> weights,
             Penalty penalty, double tolerance, size_t most_sweeps) {
  GramQuadratic quadratic(gram, gradient);
  for (size_t sweep = 0; sweep < most_sweeps; ++sweep) {
    if (sweep_coordinates(quadratic, weights, penalty).of_weight < tolerance) return;
  }
}

void descend_accelerated(Quadratic& quadratic, std::span<double> weights, double penalty, double tolerance) {
  constexpr size_t kMostExtrapolations = 1000;
  SweepHistory history(quadratic, weights);
  for (size_t round = 0; round < kMostExtrapolations; ++round) {
    for (int slot = 0; slot < SweepHistory::kDepth; ++slot) {
      if (history.sweep(slot, penalty).of_gradient < tolerance) return;
    }
    history.extrapolate(penalty);
  }
}

}  // namespace phenoproof
