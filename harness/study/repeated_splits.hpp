#pragma once

#include "harness/io/setting.hpp"
#include "harness/study/folds.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

// A `cross_validation` of many splits that overlap: {repeats, test_size}, {repeats, train_size} or {splits}.

bool is_repeated_design(const Setting& design);
void check_repeated_design(const Setting& design);

/// For each split, the patients that it holds out, ascending.
std::vector<Indices> repeated_splits(const Setting& design, const Cohort& cohort, const PatientStrata& strata,
                                     const OutcomeType& type, InputFiles& files, const Random& random);

}  // namespace phenoproof
