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

  /// kAbsent gives a missing row.
  FeatureTable select_rows(const Indices& rows) const;
};

}  // namespace phenoproof
