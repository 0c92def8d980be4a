#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// The chance that a standard normal lies further from zero than `z`.
double two_sided_normal_p(double z);

/// A rank statistic's deviation from its mean as a normal deviate, with continuity correction. No variance
/// gives 0.
double corrected_z(double deviation, double variance);

/// The two-sided Wilcoxon rank-sum test as R's `wilcox.test` does it: exact when both groups are under 50 and
/// nothing is tied, otherwise normal with tie and continuity corrections. All values equal give 1.
double rank_sum_p(const Numbers& first, const Numbers& second);

/// The two-sided Wilcoxon signed-rank test as R does it: zeros are left out, and it is exact for under 50
/// differences with no zeros or ties.
double signed_rank_p(Numbers differences);

}  // namespace phenoproof
