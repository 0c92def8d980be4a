#pragma once

#include "harness/evaluation/headline.hpp"
#include "harness/evaluation/split_result.hpp"

// Finding one run's results from another's.

namespace phenoproof {

using SplitsByKey = std::map<RunKey, const SplitResult*>;

SplitsByKey index_splits(const std::vector<SplitResult>& splits);

/// The splits that differ from the key only in their replicate, in order.
std::vector<const SplitResult*> replicates_of(const RunKey& key, const SplitsByKey& by_key);

/// The unperturbed training split of the same method and replicate or, if it has none, its first test split.
const SplitResult& training_run(const RunKey& key, const SplitsByKey& by_key);

/// For each output, the split's headline metric, or its chance level where it has none.
Numbers headline_or_chance(const SplitResult& split);

/// For each unperturbed method, cohort and split, the replicate whose headline metric is the median. Without
/// an outcome, the first.
std::vector<const SplitResult*> median_replicates(const std::vector<SplitResult>& splits,
                                                  const SplitsByKey& by_key);

}  // namespace phenoproof
