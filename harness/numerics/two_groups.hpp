#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

struct GroupMoments {
  double count;
  double mean;
  double variance;
};

GroupMoments moments_of_group(const Numbers& values);

/// Welch's two-sided t-test, with Satterthwaite's degrees of freedom. NaN if a group has under two values or
/// both are constant.
double welch_p(const Numbers& first, const Numbers& second);
double welch_p_from_moments(const GroupMoments& first, const GroupMoments& second);

/// Fisher's exact test of the table with rows (a, b) and (c, d). It is two-sided as R's is: the chance of a
/// table that is no more likely.
double fisher_exact_p(size_t a, size_t b, size_t c, size_t d);

}  // namespace phenoproof
