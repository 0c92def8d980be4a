#include "harness/data/features.hpp"

namespace phenoproof {

FeatureTable FeatureTable::of(const Matrix& matrix, Names names) {
  FeatureTable table{std::move(names), {}};
  for (const float background : matrix.background()) table.values.emplace_back(matrix.rows(), background);
  SparseRow row;
  for (size_t i = 0; i < matrix.rows(); ++i) {
    matrix.read(i, row);
    for (size_t k = 0; k < row.size(); ++k) table.values[row.columns[k]][i] = row.values[k];
  }
  return table;
}

FeatureTable FeatureTable::select_rows(const Indices& rows) const {
  FeatureTable chosen{names, {}};
  for (const std::vector<double>& feature : values) {
    std::vector<double>& own = chosen.values.emplace_back();
    own.reserve(rows.size());
    for (const uint32_t row : rows) own.push_back(row == kAbsent ? kMissing : feature[row]);
  }
  return chosen;
}

}  // namespace phenoproof
