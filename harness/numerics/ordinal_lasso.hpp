#pragma once

#include "harness/data/matrix.hpp"
#include "harness/numerics/penalty_choice.hpp"

namespace phenoproof {

/// P(rank > k) = logistic(score - cuts[k]), where the score sums coefficient * (value - mean) / deviation.
struct OrdinalModel {
  /// One a gene. A constant gene has a deviation and a coefficient of zero.
  Numbers means;
  Numbers deviations;
  Numbers coefficients;
  Numbers cuts;
};

struct OrdinalLassoOptions {
  PenaltyRule rule = PenaltyRule::own_error;
  /// As in LossCurveOptions. The smallest penalties cost the most, and a curve that has clearly turned seldom
  /// falls again.
  bool stop_early = true;
};

struct OrdinalLassoFit {
  OrdinalModel model;
  /// In bits a cell, along the 41 penalties from 1 to 1e-4 or as far as it was followed. The folds' fits stop
  /// at a looser tolerance than the model's.
  LossCurve curve;
  /// The model's place on the curve.
  size_t chosen;
  bool converged;
};

/// The model of psupertime (Macnair et al., 2022), with its penalty chosen by cross-validation. Each cell is
/// one binary outcome at every cut, which is not the proportional-odds likelihood. The penalty is multiplied
/// by (genes + cuts) / genes, as the original's is, and every column counts as a gene, so filter them first.
///
/// Ranks and folds count from 0. A cell whose fold is kAbsent is in no fit, but counts in the means and
/// deviations (over n - 1), which only set the scale on which the model is given.
OrdinalLassoFit fit_ordinal_lasso(const Matrix& matrix, const Indices& ranks, const Indices& folds,
                                  const OrdinalLassoOptions& options = {});

Numbers ordinal_scores(const OrdinalModel& model, const Matrix& matrix);

/// One for each rank.
Numbers state_probabilities(double score, const Numbers& cuts);

/// The most probable rank, and the lowest of equal ones.
uint32_t likeliest_state(double score, const Numbers& cuts);

}  // namespace phenoproof
