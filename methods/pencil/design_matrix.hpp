#pragma once

#include "harness/data/matrix.hpp"
#include "harness/numerics/tiled_matrix.hpp"

namespace phenoproof::pencil {

/// Standardised cells as stored entries plus one offset a gene, ready for both products of a training step.
///
/// A last column of ones carries the offsets and biases through the forward product, and makes the backward
/// product give the sum over cells that their gradients need.
class DesignMatrix {
 public:
  enum class Use { prediction, training };

  DesignMatrix(const Matrix& matrix, Use use);

  size_t cells() const { return forward_.rows(); }
  size_t genes() const { return source_.columns(); }
  const Matrix& source() const { return source_; }
  const std::vector<float>& offsets() const { return source_.background(); }
  /// Cells by genes + 1.
  const TiledMatrix& forward() const { return forward_; }
  /// Its transpose; empty for prediction.
  const TiledMatrix& backward() const { return backward_; }

 private:
  Matrix source_;
  TiledMatrix forward_;
  TiledMatrix backward_;
};

}  // namespace phenoproof::pencil
