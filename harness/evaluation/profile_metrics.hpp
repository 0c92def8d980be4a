#pragma once

#include "harness/evaluation/observations.hpp"

namespace phenoproof {

/// Pearson's correlation of each feature of a profile with its scores, within folds.
Numbers feature_correlations(const Observations& observed);

/// `pearson`, `nmae`, `predictable` and, over folds, `median_pearson`: of each feature, and their means under
/// the main output.
std::vector<MetricRow> judge_features(const Observations& observed);

}  // namespace phenoproof
