#pragma once

#include "harness/core/text.hpp"
#include "harness/data/matrix.hpp"

namespace phenoproof {

/// A few named numbers for each row, in full. NaN is missing.
struct FeatureTable {
  Names names;
  /// By name, then row.
  std::vector<std::vector<double>> values;

  /// Of a matrix whose columns have these names.
  static FeatureTable of(const Matrix& matrix, Names names);

  Matrix as_matrix() const;
  /// kAbsent gives a missing row.
  FeatureTable select_rows(const Indices& rows) const;
  /// One that it lacks is all missing. It must have some feature.
  FeatureTable select_features(const Names& wanted) const;
};

}  // namespace phenoproof
