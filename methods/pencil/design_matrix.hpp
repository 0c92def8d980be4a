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

  /// Only these genes of a training matrix that has them all.
  DesignMatrix with_genes(const Indices& genes) const;

  size_t cells() const { return forward_.rows(); }
  size_t genes() const { return positions_.size(); }
  /// Each gene's position in the network.
  const Indices& positions() const { return positions_; }
  const std::vector<float>& offsets() const { return offsets_; }
  /// Cells by genes + 1.
  const TiledMatrix& forward() const { return forward_; }
  /// Its transpose; empty for prediction.
  const TiledMatrix& backward() const { return backward_; }

 private:
  DesignMatrix() = default;

  Indices positions_;
  std::vector<float> offsets_;
  SparseRows by_gene_;
  TiledMatrix forward_;
  TiledMatrix backward_;
};

}  // namespace phenoproof::pencil
