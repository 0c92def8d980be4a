#pragma once

#include "harness/evaluation/split_result.hpp"

namespace phenoproof {

SampleRow sample_row(const SplitResult& split, const SampleResult& sample, const std::string& output,
                     double score);

/// Adds a split's samples and genes to the results, and its cells if it is of the first replicate.
void list_split(const SplitResult& split, Results& results);

/// Each sample's truth, once.
std::vector<OutcomeRow> list_outcomes(const std::vector<SplitResult>& splits);

}  // namespace phenoproof
