#pragma once

#include "harness/numerics/float_matrix.hpp"
#include "harness/numerics/regression.hpp"

namespace phenoproof {

/// Counts whose means are size * exp(intercept + slopes . predictors). Minimises the mean negative log
/// likelihood plus a penalty times the slopes' absolute sum, by reweighted least squares (Friedman, Hastie
/// and Tibshirani). The intercept is free.
class PoissonLasso {
 public:
  /// Rows by predictors, which are not scaled here. Sizes must be positive, and so must some count.
  PoissonLasso(FloatMatrix predictors, Numbers counts, Numbers sizes);

  /// Starts from the last fit, so penalties are best taken in falling order.
  const LinearFit& fit(double penalty);
  /// The highest rate that the last fit gives a row.
  double highest_rate() const;

 private:
  /// Takes these slopes with their best intercept, and returns the objective.
  double move_to(const Numbers& slopes, double penalty);
  Numbers newton_slopes(double penalty) const;

  FloatMatrix rows_;
  FloatMatrix columns_;
  Numbers counts_;
  Numbers sizes_;
  LinearFit fit_;
  Numbers expected_;
};

}  // namespace phenoproof
