#pragma once

#include <array>
#include <type_traits>

#include "harness/numerics/coordinate_descent.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof::blood_to_tumour {

/// Doubles whose number is fixed at compile time, so that loops over them unroll; or any number, for 0.
template <size_t kSize>
using Doubles = std::conditional_t<kSize == 0, Numbers, std::array<double, kSize>>;

template <size_t kSize>
Doubles<kSize> zeros([[maybe_unused]] size_t size) {
  if constexpr (kSize == 0) {
    return Numbers(size);
  } else {
    return {};
  }
}

/// Solves a series of small and similar problems of the kind that `descend` solves, which takes thousands of
/// sweeps when columns are collinear. Given the weights' signs the optimum is a linear solve, so this starts
/// from the last problem's signs and changes one at a time (feature-sign search; Lee, Battle, Raina and Ng).
/// What does not meet the optimality conditions within `most_steps` goes to `descend`.
template <size_t kWidth>
class ActiveSet {
 public:
  using Vector = Doubles<kWidth>;
  using Square = Doubles<kWidth * kWidth>;

  ActiveSet(size_t width, Penalty penalty, size_t most_steps)
      : penalty_(penalty),
        most_steps_(most_steps),
        weights_(zeros<kWidth>(width)),
        signs_(weights_),
        trial_(weights_),
        gradient_(weights_),
        inverse_pivots_(weights_),
        factor_(zeros<kWidth * kWidth>(width * width)) {}

  /// `gram` is G by rows, of standardised columns, and `products` is c.
  const Vector& solve(const Square& gram, const Vector& products) {
    if constexpr (kWidth == 1) {
      weights_[0] = gram[0] > 0 ? soft_threshold(products[0], penalty_.l1) / (gram[0] + penalty_.l2) : 0;
    } else {
      search(gram, products);
    }
    return weights_;
  }

 private:
  static constexpr double kPrecision = 1e-11;

  size_t width() const { return weights_.size(); }

  void search(const Square& gram, const Vector& products) {
    double largest = penalty_.l1;
    for (const double product : products) largest = std::max(largest, std::abs(product));
    const double tolerance = kPrecision * largest;
    for (size_t step = 0; step < most_steps_; ++step) {
      solve_for_signs(gram, products);
      if (!move_to_trial()) continue;
      find_gradient(gram, products);
      if (activate_steepest(tolerance)) continue;
      if (is_stationary(tolerance)) return;
      break;
    }
    find_gradient(gram, products);
    descend(gram, gradient_, weights_, penalty_, tolerance);
    for (size_t j = 0; j < width(); ++j) signs_[j] = weights_[j] == 0 ? 0 : std::copysign(1.0, weights_[j]);
  }

  // By Gaussian elimination on the upper triangle. An inverse pivot of zero leaves a column out.
  void solve_for_signs(const Square& gram, const Vector& products) {
    const size_t n = width();
    factor_ = gram;
    for (size_t j = 0; j < n; ++j) trial_[j] = products[j] - penalty_.l1 * signs_[j];
    for (size_t j = 0; j < n; ++j) {
      // With no ridge a pivot may vanish. The floor sends the trial far along the flat direction instead.
      inverse_pivots_[j] = std::abs(signs_[j]) / std::max(factor_[j * n + j] + penalty_.l2, kPrecision);
      for (size_t i = j + 1; i < n; ++i) {
        const double multiple = factor_[j * n + i] * inverse_pivots_[j];
        for (size_t k = i; k < n; ++k) factor_[i * n + k] -= multiple * factor_[j * n + k];
        trial_[i] -= multiple * trial_[j];
      }
    }
    for (size_t j = n; j-- > 0;) {
      for (size_t k = j + 1; k < n; ++k) trial_[j] -= factor_[j * n + k] * trial_[k];
      trial_[j] *= inverse_pivots_[j];
    }
  }

  // False if a weight reached zero on the way, and was made inactive there.
  bool move_to_trial() {
    double share = 2;
    size_t blocked = width();
    for (size_t j = 0; j < width(); ++j) {
      if (trial_[j] * signs_[j] >= 0) continue;
      const double reach = std::abs(weights_[j]) / (std::abs(weights_[j]) + std::abs(trial_[j]));
      if (reach < share) {
        share = reach;
        blocked = j;
      }
    }
    if (blocked == width()) {
      weights_ = trial_;
      return true;
    }
    for (size_t j = 0; j < width(); ++j) weights_[j] += share * (trial_[j] - weights_[j]);
    weights_[blocked] = signs_[blocked] = 0;
    return false;
  }

  void find_gradient(const Square& gram, const Vector& products) {
    for (size_t j = 0; j < width(); ++j) {
      gradient_[j] = products[j];
      for (size_t k = 0; k < width(); ++k) gradient_[j] -= gram[j * width() + k] * weights_[k];
    }
  }

  // False if every inactive weight is right to be zero.
  bool activate_steepest(double tolerance) {
    double steepest = penalty_.l1 + tolerance;
    size_t chosen = width();
    for (size_t j = 0; j < width(); ++j) {
      const double slope = std::abs(gradient_[j]) * (1 - std::abs(signs_[j]));
      if (slope > steepest) {
        steepest = slope;
        chosen = j;
      }
    }
    if (chosen == width()) return false;
    signs_[chosen] = std::copysign(1.0, gradient_[chosen]);
    return true;
  }

  bool is_stationary(double tolerance) const {
    double error = 0;
    for (size_t j = 0; j < width(); ++j) {
      error += std::abs(signs_[j] * (gradient_[j] - penalty_.l2 * weights_[j] - penalty_.l1 * signs_[j]));
    }
    return error <= tolerance;
  }

  Penalty penalty_;
  size_t most_steps_;
  Vector weights_;
  Vector signs_;
  Vector trial_;
  Vector gradient_;
  Vector inverse_pivots_;
  Square factor_;
};

}  // namespace phenoproof::blood_to_tumour
