#pragma once

#include "harness/annotation/linear_model.hpp"
#include "harness/annotation/marker_table.hpp"
#include "harness/annotation/reference_correlation.hpp"
#include "harness/study/cohort_spec.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

/// A linear model's coefficients, intercepts and scaler, from the path that they share.
std::array<Path, 3> find_model_tables(const Setting& model, InputFiles& files);
LinearModel read_linear_model(const std::array<Path, 3>& tables);

/// ScType's layout, or the columns `type`, `positive` and optionally `negative` and `tissue`. Rows of one
/// type are merged. `tissue` is `all` only for a table of one tissue.
MarkerTable read_marker_table(const Path& path, const Setting& tissue);

/// A `reference` is a path, or a map with the keys by which a cohort is read. A table with one value a row
/// names its columns under `long`: {gene, profile, value}.
CohortSpec reference_spec(const Setting& reference);
LabelledReference read_reference(const Setting& reference, const Setting& labels, InputFiles& files);

}  // namespace phenoproof
