#pragma once

#include "harness/numerics/ranks.hpp"
#include "harness/results/tables.hpp"

// Tests of one value a sample against others. Samples with a NaN are left out, and patients count once.

namespace phenoproof {

/// Spearman's correlation, with Fisher's interval and p for the number of patients.
Finding test_correlation(const Numbers& x, const Numbers& y, const Indices& patients);

/// The AUC of `x` for the samples whose `flag` is 1, with the rank-sum test, on each patient's mean in each
/// group.
Finding test_groups(const Numbers& x, const Numbers& flags, const Indices& patients);

/// The median over patients of their mean `x` where `flag` is 1 less that where it is 0, with the signed-rank
/// test.
Finding test_pairs(const Numbers& x, const Numbers& flags, const Indices& patients);

/// The odds ratio of the outcome for one standard deviation of the first predictor, given the others.
Finding test_adjusted(std::vector<Numbers> predictors, const Numbers& outcome, const Indices& patients,
                      double inflation);

}  // namespace phenoproof
