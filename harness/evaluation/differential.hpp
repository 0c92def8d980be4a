#pragma once

#include "harness/evaluation/split_result.hpp"
#include "harness/results/tables.hpp"
#include "harness/study/selection.hpp"

namespace phenoproof {

/// The selection or, if its `differential` is `among` a method, the cells to which that one's run gives the
/// positive label.
Selection cells_to_test(Selection selection, const std::vector<const SplitResult*>& runs);

/// What a cohort's `differential` asks for: how its cell types' abundance and expression follow the outcome.
/// docs/statistics.md gives the tests.
std::vector<DifferentialRow> test_cell_types(const Selection& selection, const Random& random);

}  // namespace phenoproof
