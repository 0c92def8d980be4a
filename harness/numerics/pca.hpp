#pragma once

#include "harness/core/random.hpp"
#include "harness/data/matrix.hpp"
#include "harness/numerics/float_matrix.hpp"

namespace phenoproof {

struct PrincipalAxes {
  /// Columns by components, the strongest first.
  FloatMatrix axes;
  std::vector<double> variances;
};

/// Of the centred columns, by randomised subspace iteration (Halko, Martinsson and Tropp). There are fewer if
/// the matrix is smaller. Beyond 100,000 rows they are learned from that many.
PrincipalAxes principal_axes(const Matrix& matrix, size_t count, size_t iterations, Random random);

/// Each row's centred scores on them.
FloatMatrix principal_components(const Matrix& matrix, size_t count, const Random& random);

}  // namespace phenoproof
