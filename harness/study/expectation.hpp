#pragma once

#include <optional>

#include "harness/io/setting.hpp"

namespace phenoproof {

struct Study;

/// The figures of the tables that describe labels. An expectation on one names a `label` and an `output`.
inline const Names kLabelMetrics{"marker_rank", "pathway_rank", "difference", "p_cells", "p_patients"};

/// One entry of a study's `expect`.
struct Expectation {
  Setting setting;
  /// What a figure must lie within.
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  /// Or the verdicts that are allowed.
  Names verdicts = {};

  /// The value of a key; empty if it is not given.
  std::string operator[](std::string_view key) const;
  /// A published claim is reported, and fails no run.
  bool is_claim() const { return setting.find("source") != nullptr; }
  /// Its own name, or one such as "pencil auc carcinoma: at least 0.75".
  std::string describe() const;
};

/// Checks the names in it against the rest of the study.
Expectation parse_expectation(const Setting& entry, const Study& study);

}  // namespace phenoproof
