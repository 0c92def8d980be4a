#pragma once

#include "harness/study/cohort_spec.hpp"

namespace phenoproof {

struct Endpoint {
  std::string name;
  Outcomes outcomes;
  bool judged_per_cell;
};

/// The cells of a cohort that a run works on, with their outcomes kept apart.
struct Selection {
  const CohortSpec* spec = nullptr;
  Cells cells;
  /// By row of the cohort. None for a cohort that is scored but not judged.
  std::optional<Outcomes> outcomes;
  /// The outcome differs within a sample, so cells are judged in place of samples.
  bool judged_per_cell = false;
  std::vector<Endpoint> endpoints;
  Names notes;
  /// The metadata columns that `prepare` made.
  Names added_columns;
  /// The scores of the cohort's `context`, by its samples' codes.
  FeatureTable context = {};

  /// The cohort's rows that are selected and have the main outcome.
  Indices rows_with_outcome() const;
};

/// The prepared cells that pass `keep` and have a sample, a patient and, if the cohort has one, an outcome or
/// an endpoint. The spec must outlive the selection.
Selection select_cells(const Cells& prepared, const CohortSpec& spec, const CellFilter& keep);

/// Whether some sample has cells with different known values.
bool varies_within_samples(const Cells& cells, const std::vector<double>& values_by_row);

}  // namespace phenoproof
