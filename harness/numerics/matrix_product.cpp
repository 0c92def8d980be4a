#include "harness/numerics/matrix_product.hpp"

#include "harness/core/parallel.hpp"
#include "harness/numerics/tiled_matrix.hpp"

namespace phenoproof {

SparseRows differences_from_background(const Matrix& matrix, const Indices& rows) {
  SparseRows entries(matrix.columns());
  SparseRow row;
  for (const uint32_t i : rows) {
    matrix.read(i, row);
    for (size_t k = 0; k < row.size(); ++k) row.values[k] -= matrix.background()[row.columns[k]];
    entries.append(row);
  }
  return entries;
}

FloatMatrix multiply(const Matrix& matrix, const FloatMatrix& dense) {
  std::vector<double> of_background(dense.columns());
  for (size_t j = 0; j < matrix.columns(); ++j) {
    for (size_t k = 0; k < dense.columns(); ++k)
      of_background[k] += static_cast<double>(matrix.background()[j]) * dense.row(j)[k];
  }
  FloatMatrix product(matrix.rows(), dense.columns());
  parallel_blocks(matrix.rows(), TiledMatrix::kBlockRows, [&](const Block& block) {
    FloatMatrix part(block.size(), dense.columns());
    TiledMatrix(differences_from_background(matrix, block.indices())).multiply(dense, part);
    for (size_t i = 0; i < block.size(); ++i) {
      for (size_t k = 0; k < dense.columns(); ++k)
        product.row(block.begin + i)[k] = static_cast<float>(part.row(i)[k] + of_background[k]);
    }
  });
  return product;
}

}  // namespace phenoproof
