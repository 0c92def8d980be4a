#pragma once

#include "harness/numerics/ranks.hpp"

// `counts` are by feature, then sample, and are not negative.

namespace phenoproof {

struct CountTest {
  double log2_fold_change = kMissing;
  double p = kMissing;
};

/// The quasi-likelihood F test of a negative binomial model (Lund and others 2012), as edgeR 3 does it with a
/// common dispersion, a robust prior and no trend with abundance in either. Without trends, features of very
/// low counts are best left out first.
///
/// The first of `predictors` is tested; the intercept is added, and other predictors may be redundant. An
/// all-zero feature gives NaN. So do all features if the model leaves no residual degrees of freedom, or the
/// other predictors determine the first.
std::vector<CountTest> quasi_likelihood_test(const std::vector<Numbers>& counts, const Numbers& library_sizes,
                                             const std::vector<Numbers>& predictors);

/// What to multiply the library sizes by so that most features do not change: the trimmed mean of M values
/// (Robinson and Oshlack 2010). Their product is 1.
Numbers tmm_factors(const std::vector<Numbers>& counts, const Numbers& library_sizes);

/// Both of the above throw this InputError for a size that is not positive.
void check_library_sizes(const Numbers& library_sizes);

}  // namespace phenoproof
