#pragma once

#include "harness/study/selection.hpp"

namespace phenoproof {

/// Whether a column that the study does not name looks like the patients, whose samples folds would then
/// part. If neither samples nor patients are named and such a column groups many rows, those are cells, and
/// it is an error.
Names unit_warnings(const Selection& selection);

/// Whether a class lists a value that the cohort lacks while it has others in no class, as after a typing
/// error.
Names class_warnings(const Selection& selection);

/// Whether a test cohort that is scaled on itself has so different a mix of classes that its calls will
/// shift.
Names balance_warnings(const Selection& train, const Selection& test);

/// Whether a test cohort shares patients, or cells with the very same values, with the training cohort.
Names leak_warnings(const Selection& train, const Selection& test);

/// Whether the cohort's `batch` explains the outcome completely, or better than 95% of permutations by
/// patient.
Names batch_warnings(const Selection& selection);

}  // namespace phenoproof
