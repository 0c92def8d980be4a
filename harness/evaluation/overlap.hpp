#pragma once

#include "harness/evaluation/split_result.hpp"

namespace phenoproof {

/// The overlap of two runs' inputs, then of each label over the cells that both have. A label that neither
/// run gives has no overlap, not a perfect one. The rows' keys are left empty.
std::vector<OverlapRow> overlap(const SplitResult& reference, const SplitResult& perturbed);

/// Whether a label is a class, or `kept`, given to at least 1% of the cells. A few cells come and go with any
/// seed.
bool is_substantial(const OverlapRow& row, size_t cells);

/// The least overlap among the substantial labels of `overlap`'s rows, or the share of cells labelled alike
/// if that is less. It is 1 only if every label agrees.
double worst_overlap(const std::vector<OverlapRow>& rows);

}  // namespace phenoproof
