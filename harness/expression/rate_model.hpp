#pragma once

#include "harness/core/random.hpp"
#include "harness/data/matrix.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// The cells that rates are learned from.
struct RatePredictors {
  /// `logs` is cells by genes, with a background of zero. The sizes must be positive.
  RatePredictors(const Matrix& logs, Numbers cell_sizes, Random random);

  /// Genes by cells.
  SparseRows values;
  Numbers sizes;
  Indices folds;
};

/// A gene's count per unit of size, as exp(intercept + slopes . logs).
struct RateModel {
  double intercept = 0;
  /// By predictor.
  SparseRowOf<double> slopes;
  /// Of the cells learned from. No prediction goes above it.
  double highest = 0;
  /// Each of those cells' rate by the fit that did not see it. Empty if no predictor helps.
  Numbers held_out;

  /// From slopes . logs.
  double rate(double sum) const;
};

/// A Poisson lasso on the 128 standardised predictors with the strongest marginal scores, other than `own`,
/// which may be kAbsent. Five folds choose the penalty, and each screens the predictors afresh.
RateModel learn_rate_model(const RatePredictors& predictors, const Numbers& counts, uint32_t own);

}  // namespace phenoproof
