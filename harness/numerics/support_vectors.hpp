#pragma once

#include "harness/numerics/regression.hpp"

namespace phenoproof {

/// Linear nu-support-vector regression (Schölkopf and others 2000) with cost 1, by libsvm at its usual
/// tolerance of 0.001. `nu`, above 0 and at most 1, bounds the share of observations outside the tube.
/// Nothing is rescaled, and there must be an observation.
LinearFit fit_support_vectors(const std::vector<Numbers>& predictors, const Numbers& response, double nu);

/// The decision value at x is the intercept plus each weight times exp(-gamma |x - its support|^2).
struct RadialMachine {
  /// Positions of observations.
  Indices supports;
  Numbers weights;
  double intercept = 0;
};

/// C-support-vector classification with the same cost and tolerance, above 0 for the positive class. Both
/// classes must occur.
RadialMachine fit_radial_machine(const std::vector<Numbers>& predictors, const std::vector<bool>& positive,
                                 double gamma);

}  // namespace phenoproof
