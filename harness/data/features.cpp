#include "harness/data/features.hpp"
#include "harness/data/table.hpp"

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

Matrix FeatureTable::as_matrix() const {
  SparseRows storage(names.size());
  SparseRow row;
  for (size_t i = 0; !values.empty() && i < values[0].size(); ++i) {
    row.resize(0);
    for (size_t j = 0; j < values.size(); ++j) {
      if (values[j][i] != 0) row.add(j, static_cast<float>(values[j][i]));
    }
    storage.append(row);
  }
  return Matrix(std::move(storage));
}

FeatureTable FeatureTable::select_features(const Names& wanted) const {
  FeatureTable chosen{wanted, {}};
  for (const uint32_t j : Column(names).rows_of(Column(wanted)))
    chosen.values.push_back(j != kAbsent ? values[j] : std::vector(values[0].size(), kMissing));
  return chosen;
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
