#pragma once

#include "harness/inspect/matrix_looks.hpp"
#include "harness/inspect/roles.hpp"
#include "harness/inspect/table_layout.hpp"
#include "harness/io/input_kind.hpp"

namespace phenoproof {

struct SurveyRequest {
  Path file;
  std::vector<Path> metadata = {};
  /// Columns that the user names, in place of a guess.
  Units units = {};
  std::string outcome = {};
};

/// What a file holds, and what its parts seem to be.
struct Survey {
  SurveyRequest request;
  InputKind kind = InputKind::text;
  /// Set for a file a sample. The request then has the first of them.
  std::string pattern = {};
  /// For text and workbooks.
  std::optional<TableLayout> layout;
  /// None for a table of metadata.
  std::vector<MatrixLook> matrices;
  size_t chosen_matrix = 0;
  Scale scale = Scale::features;
  bool has_missing_values = false;
  /// Otherwise they are samples.
  bool rows_are_cells = false;
  /// Its names and metadata, with no matrix.
  Cohort cohort;
  Units units;
  std::string cell_type;
  std::vector<OutcomeGuess> outcomes;
  Names notes;

  bool lacks_samples() const { return rows_are_cells && units.sample.empty(); }
};

/// Reads the file as a study would, so that what is wrong with it is an InputError here too. Of a large
/// h5ad, only the first values are read.
Survey survey_file(const SurveyRequest& request);

/// The keys of a cohort that say how the surveyed file is read, and whose its rows are.
Setting reading_keys(const Survey& survey);

}  // namespace phenoproof
