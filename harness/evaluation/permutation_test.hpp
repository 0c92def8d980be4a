#pragma once

#include "harness/evaluation/runs.hpp"

namespace phenoproof {

/// Refits of an unperturbed method on shuffled outcomes, judged on one split.
struct NullDistribution {
  std::vector<Step<NullDraw>> draws;
  /// How many different shuffles the judged cohort has.
  double arrangements = 0;
};

/// By the key of the split's first replicate.
using NullPlan = std::map<RunKey, NullDistribution>;

/// Adds the study's permutations to the graph. Each refits the whole pipeline, with a seed of its own.
NullPlan plan_permutations(const Study& study, StudyData& data, Graph& graph);

/// `permutation_p`, `null_mean` and `smallest_p`, for a split that has a null distribution.
std::vector<MetricRow> permutation_rows(const SplitResult& split, const NullPlan& nulls, const Graph& graph);

/// The draws of a split of the first replicate; otherwise none.
std::vector<NullRow> list_null(const SplitResult& split, const NullPlan& nulls, const Graph& graph);

Names failed_permutations(const NullPlan& nulls, const Graph& graph);

}  // namespace phenoproof
