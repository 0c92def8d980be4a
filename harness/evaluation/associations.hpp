#pragma once

#include "harness/evaluation/split_result.hpp"

namespace phenoproof {

/// Sample scores against their cohort's `covariates` and `paired` column and against other methods' scores,
/// and the shares of each `cell_type` against the outcome. P values are adjusted within each measure, by
/// Benjamini-Hochberg. `runs` has one replicate of each method, cohort and split; training scores are used
/// only where there are no others.
std::vector<AssociationRow> associate(const std::vector<const SplitResult*>& runs);

}  // namespace phenoproof
