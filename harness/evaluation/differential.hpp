#pragma once

#include "harness/results/tables.hpp"
#include "harness/study/selection.hpp"

namespace phenoproof {

/// What a cohort's `differential` asks for: how its cell types' abundance and expression follow the outcome.
/// docs/statistics.md gives the tests.
std::vector<DifferentialRow> test_cell_types(const Selection& selection, const Random& random);

}  // namespace phenoproof
