#pragma once

#include "harness/core/indices.hpp"

// 95% intervals by formula. `inflation` multiplies the variance.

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

/// By Fisher's transformation.
Interval correlation_interval(double correlation, double count, double inflation);

}  // namespace phenoproof
