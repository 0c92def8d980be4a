#include "methods/pencil/design_matrix.hpp"

namespace phenoproof::pencil {

SparseRows stored_entries(const Matrix& standardised) {
  const std::vector<float>& offsets = standardised.background();
  SparseRows entries(offsets.size() + 1);
  SparseRow row;
  for (size_t cell = 0; cell < standardised.rows(); ++cell) {
    standardised.read(cell, row);
    for (size_t k = 0; k < row.size(); ++k) row.values[k] -= offsets[row.columns[k]];
    row.add(offsets.size(), 1);
    entries.append(row);
  }
  return entries;
}

DesignMatrix::DesignMatrix(const Matrix& standardised)
    : positions_(all_indices(standardised.columns())),
      offsets_(standardised.background()),
      forward_(stored_entries(standardised)) {}

DesignMatrix::DesignMatrix(const SparseRows& by_gene, const std::vector<float>& offsets, const Indices& genes)
    : positions_(genes), offsets_(pick(offsets, genes)) {
  SparseRows chosen(by_gene.columns());
  SparseRow row;
  for (size_t j = 0; j <= genes.size(); ++j) {
    by_gene.read(j < genes.size() ? genes[j] : offsets.size(), row);
    chosen.append(row);
  }
  forward_ = TiledMatrix(chosen.transposed());
  backward_ = TiledMatrix(chosen);
}

}  // namespace phenoproof::pencil
