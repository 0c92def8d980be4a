#pragma once

#include "harness/numerics/regression.hpp"

namespace phenoproof {

/// Linear nu-support-vector regression (Schölkopf and others 2000) with cost 1, by libsvm at its usual
/// tolerance of 0.001. `nu`, above 0 and at most 1, bounds the share of observations outside the tube.
/// Nothing is rescaled, and there must be an observation.
LinearFit fit_support_vectors(const std::vector<Numbers>& predictors, const Numbers& response, double nu);

}  // namespace phenoproof
