#pragma once

#include "harness/data/cohort.hpp"

namespace phenoproof {

enum class Pooling { mean, sum };

/// One stored row for each group of rows.
Profiles pooled(const Profiles& rows, const std::vector<Indices>& groups, Pooling pooling);

/// For the samples of at least `min_cells`: their cells' mean linear values, as Seurat's AverageExpression
/// gives them, or their summed counts.
SampleProfiles sample_profiles(const Cells& cells, Pooling pooling, size_t min_cells);

/// One row for each group of cells. Counts and linear values are summed and then log-normalised; logs are
/// averaged on the linear scale; scaled values and features are averaged, giving features.
Matrix pooled_rows(const Cells& cells, const std::vector<Indices>& groups);

/// The same for each sample, whose row stands at its first cell's row of the cohort.
Cells pseudobulk(const Cells& cells);

}  // namespace phenoproof
