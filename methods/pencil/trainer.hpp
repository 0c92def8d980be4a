#pragma once

#include "methods/pencil/design_matrix.hpp"
#include "methods/pencil/training.hpp"

namespace phenoproof::pencil {

/// Trains networks on one matrix of cells.
class Trainer {
 public:
  explicit Trainer(const Matrix& standardised);

  Period advance(Training& training, size_t steps);

 private:
  SparseRows by_gene_;
  DesignMatrix all_genes_;
  /// Of the last training that had closed genes.
  std::optional<DesignMatrix> open_genes_;
};

struct Outputs {
  /// h: cells by classes, or one column for regression.
  FloatMatrix predictions;
  /// r: a cell is rejected below 0.
  std::vector<float> confidences;
};

Outputs evaluate(const Network& network, const Matrix& standardised);

}  // namespace phenoproof::pencil
