#pragma once

#include "harness/evaluation/observations.hpp"
#include "harness/results/tables.hpp"

namespace phenoproof {

/// "36", or "36 for A" under a named output.
inline std::string qualified_output(const std::string& output, const std::string& part) {
  return output.empty() ? part : part + " for " + output;
}

struct SurvivalAnalysis {
  std::vector<MetricRow> metrics;
  std::vector<SurvivalRow> curves;
  std::vector<HazardRow> hazards;
};

/// Risk groups, cutpoints and Cox models of each patient's mean score, for a split's survival outcome and
/// endpoints. docs/survival.md gives the rules.
SurvivalAnalysis analyse_survival(const SplitResult& split, const Random& random);

}  // namespace phenoproof
