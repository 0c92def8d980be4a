#pragma once

#include "harness/core/files.hpp"
#include "harness/expression/simulator.hpp"
#include "harness/study/outcome_spec.hpp"

namespace phenoproof {

/// A cohort has one of these.
inline const Names kSourceKeys{"path", "files", "simulate"};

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
  /// Otherwise there is a `path` or `files`.
  std::optional<SimulationOptions> simulation;
  std::optional<Scale> scale;
  std::optional<bool> genes_in_rows;
  std::vector<MetadataSpec> metadata;
  /// Each has its kind as its key. They act in order, before `keep`.
  std::vector<Setting> prepare;
  CellFilter keep;
  std::optional<OutcomeSpec> outcome;
  /// Judged, but never trained on. Each one's key is its name.
  std::vector<OutcomeSpec> endpoints;
  std::vector<Setting> covariates;
  size_t min_cells = 1;
  /// A waiver: genes reach the methods in the order of the file.
  bool file_order = false;
  /// As a test cohort, it loses the cells whose names were trained on.
  bool drop_seen = false;
  /// Its matrix may hold NaN.
  bool keeps_missing = false;
};

}  // namespace phenoproof
