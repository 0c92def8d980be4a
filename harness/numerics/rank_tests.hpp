#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// The alternative of a test: any difference, or that the first group or the differences are higher.
enum class Sides { two, greater };

/// The chance that a standard normal lies further from zero than `z`.
double two_sided_normal_p(double z);

/// A rank statistic's deviation from its mean as a normal deviate, with continuity correction. No variance
/// gives 0.
double corrected_z(double deviation, double variance);

/// The Wilcoxon rank-sum test as R's `wilcox.test` does it: exact when both groups are under 50 and
/// nothing is tied, otherwise normal with tie and continuity corrections. All values equal give 1.
double rank_sum_p(const Numbers& first, const Numbers& second, Sides sides = Sides::two);

/// The Wilcoxon signed-rank test as R does it: zeros are left out, and it is exact for under 50
/// differences with no zeros or ties.
double signed_rank_p(Numbers differences, Sides sides = Sides::two);

/// The same as older SciPy does it: exact up to 25 differences, and with no continuity correction.
double uncorrected_signed_rank_p(Numbers differences, Sides sides = Sides::two);

/// Mood's median test: the counts above and not above the pooled median, by chi-squared with Yates'
/// correction. NaN values are left out. An empty group gives NaN, and nothing above the median gives 1.
double mood_median_p(const Numbers& first, const Numbers& second);

}  // namespace phenoproof
