#pragma once

#include "harness/study/method.hpp"

namespace phenoproof {

/// Sample scores for a method that labels cells: each class's share of a sample's kept cells, or their mean
/// score. A sample with no kept cell gets an equal share, or `neutral_value` if there are no classes.
std::vector<std::vector<double>> score_samples_by_kept_cells(const Prediction& cells,
                                                             const MethodInput& input,
                                                             const OutcomeType& type, double neutral_value);

}  // namespace phenoproof
