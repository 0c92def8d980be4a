#pragma once

#include "harness/data/cohort.hpp"

namespace phenoproof {

/// One row a sample, standing at its first cell's row of the cohort. Counts and linear values are summed and
/// then log-normalised; logs are averaged on the linear scale; scaled values and features are averaged,
/// giving features.
Cells pseudobulk(const Cells& cells);

}  // namespace phenoproof
