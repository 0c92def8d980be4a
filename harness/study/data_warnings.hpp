#pragma once

#include "harness/study/selection.hpp"

namespace phenoproof {

/// Whether a test cohort shares patients, or cells with the very same values, with the training cohort.
Names leak_warnings(const Selection& train, const Selection& test);

/// Whether the cohort's `batch` explains the outcome completely, or better than 95% of permutations by
/// patient.
Names batch_warnings(const Selection& selection);

}  // namespace phenoproof
