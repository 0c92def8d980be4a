#pragma once

#include "harness/evaluation/observations.hpp"

namespace phenoproof {

/// Cross-validated scores share their training patients, and vary about twice as much as independent ones
/// would.
inline constexpr double kCrossValidationInflation = 2;

struct Resampling {
  size_t draws;
  Random random;
};

/// How well scores predict an outcome, with intervals. The rows' keys are left empty. docs/statistics.md
/// gives the rules.
std::vector<MetricRow> judge(const Observations& observed, const Resampling& resampling);

}  // namespace phenoproof
