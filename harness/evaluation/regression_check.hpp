#pragma once

#include "harness/core/files.hpp"
#include "harness/core/text.hpp"

namespace phenoproof {

struct Movement {
  /// "pencil, gene_order name, validation test: auc".
  std::string what;
  std::string baseline;
  std::string now;
  std::string allowed = {};
};

struct CheckResult {
  size_t compared = 0;
  std::vector<Movement> moved;
  Names notes;
};

/// Which results of one folder have moved from a baseline's by more than its seed noise, or are missing.
/// docs/ci.md gives the rule.
CheckResult check_against_baseline(const Path& folder, const Path& baseline);

}  // namespace phenoproof
