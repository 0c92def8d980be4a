#pragma once

#include "harness/evaluation/outcome_metrics.hpp"

namespace phenoproof {

/// Each pair of methods on the held-out samples that both scored, with Holm's adjustment within each test;
/// then the methods' rank in each cohort and their mean rank. `runs` has one replicate of each method, cohort
/// and split.
std::vector<ComparisonRow> compare_methods(const std::vector<const SplitResult*>& runs,
                                           const Resampling& resampling);

}  // namespace phenoproof
