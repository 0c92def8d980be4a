#include "methods/pencil/design_matrix.hpp"

namespace phenoproof::pencil {

DesignMatrix::DesignMatrix(const Matrix& matrix, Use use)
    : positions_(all_indices(matrix.columns())), offsets_(matrix.background()) {
  SparseRows entries(genes() + 1);
  SparseRow row;
  for (size_t cell = 0; cell < matrix.rows(); ++cell) {
    matrix.read(cell, row);
    for (size_t k = 0; k < row.size(); ++k) row.values[k] -= offsets_[row.columns[k]];
    row.add(genes(), 1);
    entries.append(row);
  }
  forward_ = TiledMatrix(entries);
  if (use == Use::prediction) return;
  by_gene_ = entries.transposed();
  backward_ = TiledMatrix(by_gene_);
}

DesignMatrix DesignMatrix::with_genes(const Indices& genes) const {
  SparseRows by_gene(cells());
  SparseRow row;
  for (size_t j = 0; j <= genes.size(); ++j) {
    by_gene_.read(j < genes.size() ? genes[j] : positions_.size(), row);
    by_gene.append(row);
  }
  DesignMatrix part;
  part.positions_ = genes;
  part.offsets_ = pick(offsets_, genes);
  part.forward_ = TiledMatrix(by_gene.transposed());
  part.backward_ = TiledMatrix(by_gene);
  return part;
}

}  // namespace phenoproof::pencil
