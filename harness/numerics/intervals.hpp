#pragma once

#include "harness/core/indices.hpp"

// Intervals by formula, at 95% unless they take a level. `inflation` multiplies the variance.

namespace phenoproof {

inline constexpr double kNormalQuantile975 = 1.959963984540054;

struct Interval {
  double low = kMissing;
  double high = kMissing;
};

/// The values whose own Hanley-McNeil variance could give the observed AUC, with Newcombe's symmetric group
/// sizes.
Interval auc_score_interval(double auc, double positives, double negatives, double inflation);

/// Wilson's interval.
Interval proportion_interval(double proportion, double count, double inflation);

/// Clopper and Pearson's, which covers with a chance of at least `level`. No trials give NaN.
Interval exact_proportion_interval(size_t successes, size_t count, double level);

/// The standard error of an AUC (Hanley and McNeil 1982).
double hanley_mcneil_error(double auc, double positives, double negatives);

/// Fieller's correction to the variance of a transformed rank correlation.
inline constexpr double kSpearmanInflation = 1.06;

/// By Fisher's transformation.
Interval correlation_interval(double correlation, double count, double inflation);
double correlation_p(double correlation, double count, double inflation);

inline Interval normal_interval(double value, double standard_error) {
  return {value - kNormalQuantile975 * standard_error, value + kNormalQuantile975 * standard_error};
}

}  // namespace phenoproof
