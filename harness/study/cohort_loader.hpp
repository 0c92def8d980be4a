#pragma once

#include "harness/study/cohort_spec.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

inline const std::string kEveryRowIsASample =
    "No 'sample' is named, so every row is a sample, as in bulk data.";

struct LoadedCohort {
  std::shared_ptr<const Cohort> cohort;
  /// What the user should know about how it was read.
  Names notes;
};

/// Reads or simulates a cohort, joins its metadata and settles its scale. Call it from one thread at a time.
LoadedCohort load_cohort(const CohortSpec& spec, InputFiles& files);

}  // namespace phenoproof
