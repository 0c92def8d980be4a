#pragma once

#include "harness/data/matrix.hpp"
#include "harness/numerics/tiled_matrix.hpp"

namespace phenoproof::pencil {

/// Standardised cells less each gene's offset, which is the matrix's background.
///
/// A last column of ones carries the offsets and biases through the forward product, and makes the backward
/// product give the sum over cells that their gradients need.
SparseRows stored_entries(const Matrix& standardised);

/// Those entries, laid out for the products of a training step.
class DesignMatrix {
 public:
  /// For the forward product alone.
  explicit DesignMatrix(const Matrix& standardised);
  /// For both, with only some genes of the transposed entries.
  DesignMatrix(const SparseRows& by_gene, const std::vector<float>& offsets, const Indices& genes);

  size_t cells() const { return forward_.rows(); }
  size_t genes() const { return positions_.size(); }
  /// Each gene's position in the network.
  const Indices& positions() const { return positions_; }
  const std::vector<float>& offsets() const { return offsets_; }
  /// Cells by genes + 1.
  const TiledMatrix& forward() const { return forward_; }
  const TiledMatrix& backward() const { return backward_; }

 private:
  Indices positions_;
  std::vector<float> offsets_;
  TiledMatrix forward_;
  TiledMatrix backward_;
};

}  // namespace phenoproof::pencil
