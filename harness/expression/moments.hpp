#pragma once

#include <vector>

#include "harness/core/parallel.hpp"
#include "harness/data/matrix.hpp"

namespace phenoproof {

/// Calls `add(summary, column, value)` for every stored entry, with one Summary a column, and merges them
/// with `+=` in an order that depends only on the number of rows.
template <class Summary, class Value, class Add>
std::vector<Summary> summarise_columns(const MatrixOf<Value>& matrix, Add add) {
  const size_t block_size = std::max<size_t>(1024, block_count(matrix.rows(), 32));
  std::vector<std::vector<Summary>> blocks(block_count(matrix.rows(), block_size));
  parallel_blocks(matrix.rows(), block_size, [&](const Block& block) {
    std::vector<Summary> summaries(matrix.columns());
    SparseRowOf<Value> row;
    for (size_t i = block.begin; i < block.end; ++i) {
      matrix.read(i, row);
      for (size_t k = 0; k < row.size(); ++k) add(summaries[row.columns[k]], row.columns[k], row.values[k]);
    }
    blocks[block.index] = std::move(summaries);
  });
  std::vector<Summary> total(matrix.columns());
  for (const std::vector<Summary>& block : blocks) {
    for (size_t j = 0; j < total.size(); ++j) total[j] += block[j];
  }
  return total;
}

struct ColumnMoments {
  std::vector<double> means;
  /// Over n - 1. Exactly zero for a constant column.
  std::vector<double> variances;
  std::vector<float> minima;
  std::vector<float> maxima;
  std::vector<size_t> stored;
};

ColumnMoments column_moments(const Matrix& matrix);

}  // namespace phenoproof
