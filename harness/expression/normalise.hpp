#pragma once

#include "harness/data/cohort.hpp"

namespace phenoproof {

/// The given columns on a natural log scale. Counts and linear values become log1p of the value per 10,000 of
/// the row's total over all columns; logs only change their base; scaled values and features stay as they
/// are.
Matrix log_normalised(const Matrix& matrix, Scale scale, const Indices& columns);

/// The values as they are, in double precision.
Profiles widened(const Matrix& matrix);

/// Values per 10,000 of the row's total, or logs undone by expm1. Not for scaled values or features.
Profiles linear_values(const Matrix& matrix, Scale scale);

/// log1p of each value.
Profiles logged(const Profiles& profiles);

struct Scaling {
  std::vector<double> means;
  /// Zero for a constant column, which standardises to zero.
  std::vector<double> deviations;
};

Scaling learn_scaling(const Matrix& matrix);

/// (value - mean) / deviation, capped above at 10 as Seurat does. No entry is filled in.
Matrix standardised(const Matrix& matrix, const Scaling& scaling);

/// Scaled data saved dense, made sparse again: a gene's minimum is what its zeros became.
Matrix with_minima_as_background(const Matrix& matrix);

}  // namespace phenoproof
