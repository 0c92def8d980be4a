#pragma once

#include "harness/evaluation/headline.hpp"
#include "harness/evaluation/observations.hpp"

namespace phenoproof {

/// Cross-validated scores share their training patients, and vary about twice as much as independent ones
/// would.
inline constexpr double kCrossValidationInflation = 2;

/// With fewer of a class, or under twice as many without classes, a figure has the status `few_patients`.
inline constexpr double kFewPatients = 3;

/// How well scores rank or follow an endpoint that they were not trained on, and so cannot call.
std::vector<MetricRow> judge_endpoint(const Observations& observed, const Names& outputs, const Setting& spec,
                                      const Resampling& resampling);

/// How well scores predict an outcome, with intervals. The rows' keys are left empty. docs/statistics.md
/// gives the rules.
std::vector<MetricRow> judge(const Observations& observed, const Resampling& resampling,
                             const Setting& spec = {});

}  // namespace phenoproof
