#pragma once

#include "methods/pencil/design_matrix.hpp"
#include "methods/pencil/kernels.hpp"
#include "methods/pencil/network.hpp"

namespace phenoproof::pencil {

/// The work space of a branch's first layer. The gates are folded into the weights, so one product forward
/// and one backward give every gradient, the gates' too.
class FirstLayer {
 public:
  FirstLayer(size_t cells, const Branch& branch);

  /// The design's forward product with these fills units() with the units' inputs.
  TiledMatrix::Operands forward(const DesignMatrix& design, const Branch& branch, std::vector<float> gates);

  /// Cells by units. The caller replaces the inputs by the objective's gradients before `update`.
  FloatMatrix& units() { return units_; }

  /// For the design's backward product, which goes before `update`.
  TiledMatrix::Operands backward() { return {&units_, &folded_}; }

  /// One Adam step on the weights and biases. Returns the gradient of the gates given to `forward`. A gene
  /// that the design leaves out goes by the gradient that it last had.
  std::vector<float> update(const DesignMatrix& design, const AdamStep& step, const AdamRows& weights,
                            const AdamRows& biases);

 private:
  std::vector<float> gates_;
  /// By gene of the design. The backward product reuses it.
  FloatMatrix folded_;
  FloatMatrix units_;
  /// Of the folded weights, by gene of the network.
  FloatMatrix gradients_;
};

/// Sums the rows of per-block partial sums, in order, into `total`.
void add_rows(const FloatMatrix& partial_sums, float* total);

}  // namespace phenoproof::pencil
