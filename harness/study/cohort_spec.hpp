#pragma once

#include "harness/core/files.hpp"
#include "harness/expression/simulator.hpp"
#include "harness/study/outcome_spec.hpp"

namespace phenoproof {

enum class JoinBy { cell, sample, patient };

struct MetadataSpec {
  Setting path;
  std::optional<Setting> key;
  std::optional<JoinBy> by;
};

/// One entry of a study's `cohorts`. Values that can only be checked against the data keep their Setting.
struct CohortSpec {
  explicit CohortSpec(Setting entry);

  const std::string& name() const { return setting.key; }

  /// Null if the key is absent, or is `none` to undo what `like` gave.
  const Setting* find(std::string_view key) const;

  Setting setting;
  /// Otherwise there is a `path`.
  std::optional<SimulationOptions> simulation;
  std::optional<Scale> scale;
  std::optional<bool> genes_in_rows;
  std::vector<MetadataSpec> metadata;
  CellFilter keep;
  std::optional<OutcomeSpec> outcome;
  /// Judged, but never trained on. Each one's key is its name.
  std::vector<OutcomeSpec> endpoints;
  std::vector<Setting> covariates;
  size_t min_cells = 1;
};

/// A file that the study names is in none of the places searched.
class MissingData : public InputError {
 public:
  using InputError::InputError;
};

/// Looks in the study's folder, then in each folder of PHENOPROOF_DATA.
Path find_file(const Setting& path, const Path& study_folder);

}  // namespace phenoproof
