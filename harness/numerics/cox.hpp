#pragma once

#include "harness/numerics/survival.hpp"

namespace phenoproof {

/// How events at one time share the set at risk: by Efron (1977) or Breslow (1974).
enum class TiedTimes { efron, breslow };

struct CoxFit {
  /// Log hazard ratios. Without convergence they are where the search stopped.
  Numbers coefficients;
  /// NaN without convergence.
  Numbers standard_errors;
  /// Of all the predictors against none. NaN if they are collinear, or there is no event.
  double likelihood_ratio_p;
  /// False if the likelihood rises without end, or the predictors are constant or collinear.
  bool converged;
  /// The log partial likelihood at the coefficients.
  double log_likelihood;
};

/// Proportional hazards by Newton's method. `predictors` holds one vector a predictor.
CoxFit fit_cox(const std::vector<Numbers>& predictors, const Survival& survival,
               TiedTimes ties = TiedTimes::efron);

/// Of the predictors that `full` adds to `reduced`, both fitted to the same subjects. NaN if it adds none,
/// its predictors are collinear, or there is no event.
double likelihood_ratio_p(const CoxFit& full, const CoxFit& reduced);

/// All NaN without convergence.
struct CoxEffect {
  double coefficient;
  double standard_error;
  /// Wald's.
  double p;
};

/// Each predictor in a model of its own, with Efron's ties.
std::vector<CoxEffect> screen_cox(const std::vector<Numbers>& predictors, const Survival& survival);

}  // namespace phenoproof
