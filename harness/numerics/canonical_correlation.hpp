#pragma once

#include <array>

#include "harness/core/random.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// The samples' scores on the first two principal components of the standardised columns, which are by gene
/// and then sample. Constant columns are left out, and a component that does not exist is zero. The score
/// furthest from zero is positive. The cost is cubic in the samples.
std::array<Numbers, 2> leading_two_components(const std::vector<Numbers>& columns);

struct CanonicalTest {
  double correlation;
  double p;
};

/// The root of R squared for the covariate on both components, and (b + 1) / (B + 1) for the b of B
/// permutations that reach it. Samples whose covariate is NaN are left out. Both are NaN if nothing varies on
/// one side.
CanonicalTest canonical_correlation(const std::array<Numbers, 2>& components, const Numbers& covariate,
                                    size_t permutations, const Random& random);

}  // namespace phenoproof
