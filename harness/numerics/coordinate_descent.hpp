#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "harness/numerics/dense_vectors.hpp"

namespace phenoproof {

struct Penalty {
  double l1 = 0;
  double l2 = 0;
};

inline double soft_threshold(double value, double threshold) {
  return std::copysign(std::max(std::abs(value) - threshold, 0.0), value);
}

/// w'Gw / 2 - c'w, as coordinate descent sees it. Every penalised model reduces to this.
class Quadratic {
 public:
  virtual ~Quadratic() = default;

  /// Of G's diagonal.
  virtual double curvature(size_t j) const = 0;
  /// Of c - Gw.
  virtual double gradient(size_t j) const = 0;
  /// Follows a change in one weight.
  virtual void move(size_t j, double step) = 0;
  /// All that `move` changes. It is affine in the weights.
  virtual std::span<double> state() = 0;
};

/// `gram` is G by rows; `gradient` starts as c - Gw, and is kept so. Both must outlive it.
class GramQuadratic final : public Quadratic {
 public:
  GramQuadratic(std::span<const double> gram, std::span<double> gradient)
      : gram_(gram), gradient_(gradient) {}

  double curvature(size_t j) const override { return gram_[j * gradient_.size() + j]; }
  double gradient(size_t j) const override { return gradient_[j]; }
  void move(size_t j, double step) override {
    add_multiple(gradient_, -step, gram_.subspan(j * gradient_.size(), gradient_.size()));
  }
  std::span<double> state() override { return gradient_; }

 private:
  std::span<const double> gram_;
  std::span<double> gradient_;
};

/// Minimises w'Gw / 2 - c'w + l1 |w| + l2 w'w / 2 by cyclic coordinate descent from the given weights, until
/// none moves by `tolerance`. `gram` and `gradient` are as in GramQuadratic.
void descend(std::span<const double> gram, std::span<double> gradient, std::span<double> weights,
             Penalty penalty, double tolerance, size_t most_sweeps = 100'000);

/// The same for an L1 penalty alone, with Anderson extrapolation of the sweeps (Bertrand and Massias, 2021),
/// which correlated predictors need. It stops when no move changes its own gradient by `tolerance`.
void descend_accelerated(Quadratic& quadratic, std::span<double> weights, double penalty, double tolerance);

}  // namespace phenoproof
