#pragma once

#include "harness/evaluation/outcome_metrics.hpp"

namespace phenoproof {

/// All of a split's rows of metrics.csv.
std::vector<MetricRow> measure_split(const SplitResult& result, const Resampling& resampling);

}  // namespace phenoproof
