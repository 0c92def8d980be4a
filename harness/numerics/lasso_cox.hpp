#pragma once

#include <optional>

#include "harness/numerics/penalty_choice.hpp"
#include "harness/numerics/survival.hpp"

namespace phenoproof {

struct LassoCoxOptions {
  /// The predictors that the fit to everyone may use; by default all.
  std::optional<Indices> predictors = {};
  /// For each fold, those that the fit without it may use; by default the same.
  std::vector<Indices> fold_predictors = {};
};

struct LassoCoxPath {
  /// Up to 100 geometric steps, from the least penalty that keeps no predictor to 1e-4 of it, or 0.01 if
  /// predictors outnumber subjects. As in glmnet, they end once 99% of the deviance is explained, or four
  /// steps have added under a thousandth to that share. One infinite penalty if no predictor can be kept at
  /// all.
  Numbers penalties;
  /// For each penalty, the log hazard ratio of every predictor on its own scale.
  std::vector<Numbers> coefficients;
  bool converged = true;
};

/// Minimises minus the log partial likelihood with Breslow's ties, over the number of subjects, plus a
/// penalty times the absolute sum of the standardised coefficients (Simon et al., 2011). `predictors` holds
/// one vector a predictor.
LassoCoxPath fit_lasso_cox(const std::vector<Numbers>& predictors, const Survival& survival,
                           const LassoCoxOptions& options = {});

/// The deviance that a fold adds, per event in it, under the fit without it (Verweij and van Houwelingen,
/// 1993). Folds count from 0 and weigh as their events, so one with none is left out. Their fits stop at a
/// looser tolerance than the path's.
LossCurve cross_validate_lasso_cox(const std::vector<Numbers>& predictors, const Survival& survival,
                                   const Indices& folds, const Numbers& penalties,
                                   const LassoCoxOptions& options = {});

}  // namespace phenoproof
