#pragma once

#include "harness/evaluation/runs.hpp"

namespace phenoproof {

/// For an unperturbed held-out split, adds the output `probability` to its samples and its `brier` score to
/// the metrics. Platt's scaling is fitted to the same replicate's cross-validated scores, less a sample's own
/// fold.
void add_calibrated_probabilities(const SplitResult& split, const SplitsByKey& by_key, Results& results);

}  // namespace phenoproof
