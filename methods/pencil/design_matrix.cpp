#include "methods/pencil/design_matrix.hpp"

namespace phenoproof::pencil {

DesignMatrix::DesignMatrix(const Matrix& matrix, Use use) : source_(matrix) {
  SparseRows entries(genes() + 1);
  SparseRow row;
  for (size_t cell = 0; cell < matrix.rows(); ++cell) {
    matrix.read(cell, row);
    for (size_t k = 0; k < row.size(); ++k) row.values[k] -= offsets()[row.columns[k]];
    row.add(genes(), 1);
    entries.append(row);
  }
  forward_ = TiledMatrix(entries);
  if (use == Use::training) backward_ = TiledMatrix(entries.transposed());
}

}  // namespace phenoproof::pencil
