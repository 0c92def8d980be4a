#pragma once

#include "harness/core/random.hpp"
#include "harness/data/matrix.hpp"
#include "harness/numerics/float_matrix.hpp"

namespace phenoproof {

/// Each row's scores on the leading principal components of the centred columns, strongest first, by
/// randomised subspace iteration (Halko, Martinsson and Tropp). There are fewer if the matrix is smaller.
/// Beyond 100,000 rows the axes are learned from that many.
FloatMatrix principal_components(const Matrix& matrix, size_t count, Random random);

}  // namespace phenoproof
