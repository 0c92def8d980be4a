#pragma once

#include "harness/io/delimited.hpp"
#include "harness/study/cohort_spec.hpp"

namespace phenoproof {

struct MetadataFile {
  MetadataSpec spec;
  TextTable table;

  /// How many of `names` stand in the column that is most like them.
  size_t matches(const Names& names) const;
};

/// Adds the file's columns to the cohort, matching its rows to cells, samples or patients by name.
void join_metadata(const MetadataFile& file, const CohortSpec& spec, Cohort& cohort, Names& notes);

}  // namespace phenoproof
