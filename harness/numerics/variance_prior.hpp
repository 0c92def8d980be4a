#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// An estimate of a variance and its degrees of freedom, which may be infinite.
struct VarianceEstimate {
  double value;
  double freedom;
};

enum class VariancePrior { plain, robust };

/// Each estimate pooled with a prior learnt from them all (Smyth 2004), as limma's `squeezeVar` does it
/// without a trend. From 10 estimates on, the robust prior resists outliers and counts for less with them
/// (Phipson and others 2016). One without degrees of freedom gets the prior alone; if none has any, all are
/// NaN.
std::vector<VarianceEstimate> moderate_variances(const std::vector<VarianceEstimate>& estimates,
                                                 VariancePrior kind = VariancePrior::robust);

/// The chance that an F variable exceeds `ratio`. `denominator_freedom` may be infinite.
double variance_ratio_tail(double ratio, double numerator_freedom, double denominator_freedom);

}  // namespace phenoproof
