#pragma once

#include "harness/data/matrix.hpp"
#include "harness/numerics/float_matrix.hpp"

namespace phenoproof {

/// Some rows' stored entries, less their columns' background.
SparseRows differences_from_background(const Matrix& matrix, const Indices& rows);

/// For a single product, at a cost that follows the stored entries. Repeated ones want a TiledMatrix.
FloatMatrix multiply(const Matrix& matrix, const FloatMatrix& dense);
/// The same for several, in one reading of the matrix.
std::vector<FloatMatrix> multiply_each(const Matrix& matrix, const std::vector<FloatMatrix>& factors);

}  // namespace phenoproof
