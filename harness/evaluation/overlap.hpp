#pragma once

#include "harness/evaluation/split_result.hpp"

namespace phenoproof {

/// The overlap of two runs' inputs, then of each label over the cells that both have. A label that neither
/// run gives has no overlap, not a perfect one. The rows' keys are left empty.
std::vector<OverlapRow> overlap(const SplitResult& reference, const SplitResult& perturbed);

}  // namespace phenoproof
