#pragma once

#include "harness/core/files.hpp"
#include "harness/study/metadata_join.hpp"

namespace phenoproof {

/// How a text table is to be read, judged by its first rows.
struct TableLayout {
  /// Otherwise it is a table of metadata.
  bool has_values = true;
  bool genes_in_rows = false;
  /// The metadata names one side.
  bool is_certain = false;
  /// As a cohort's `features`, if the table mixes values with metadata.
  std::optional<Setting> features;
};

TableLayout guess_layout(const Path& path, const std::vector<MetadataFile>& metadata);

}  // namespace phenoproof
