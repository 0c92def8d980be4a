#pragma once

#include <vector>

#include "harness/expression/moments.hpp"

namespace phenoproof {

/// Seurat's `vst` statistic: each gene's variance after dividing by the deviation expected at its mean, with
/// values capped at the root of the number of cells. Zero for a constant gene. The values must not be
/// negative.
std::vector<double> standardised_variances(const Matrix& matrix, const ColumnMoments& moments);

/// The `count` columns of highest variability, highest first and ties by position. Constant ones are left
/// out.
Indices most_variable(const std::vector<double>& variability, size_t count);

}  // namespace phenoproof
