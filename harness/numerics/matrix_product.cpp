#include "harness/numerics/matrix_product.hpp"

#include <ranges>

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

std::vector<FloatMatrix> multiply_each(const Matrix& matrix, const std::vector<FloatMatrix>& factors) {
  std::vector<std::vector<double>> of_background;
  std::vector<FloatMatrix> products;
  for (const FloatMatrix& dense : factors) {
    std::vector<double>& sums = of_background.emplace_back(dense.columns());
    for (size_t j = 0; j < matrix.columns(); ++j) {
      for (size_t k = 0; k < dense.columns(); ++k)
        sums[k] += static_cast<double>(matrix.background()[j]) * dense.row(j)[k];
    }
    products.emplace_back(matrix.rows(), dense.columns());
  }
  parallel_blocks(matrix.rows(), TiledMatrix::kBlockRows, [&](const Block& block) {
    const TiledMatrix tiled(differences_from_background(matrix, block.indices()));
    for (const auto& [dense, sums, product] : std::views::zip(factors, of_background, products)) {
      FloatMatrix part(block.size(), dense.columns());
      tiled.multiply(dense, part);
      for (size_t i = 0; i < block.size(); ++i) {
        for (size_t k = 0; k < dense.columns(); ++k)
          product.row(block.begin + i)[k] = static_cast<float>(part.row(i)[k] + sums[k]);
      }
    }
  });
  return products;
}

FloatMatrix multiply(const Matrix& matrix, const FloatMatrix& dense) {
  return std::move(multiply_each(matrix, {dense})[0]);
}

}  // namespace phenoproof
