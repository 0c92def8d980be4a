#pragma once

#include "methods/pencil/design_matrix.hpp"
#include "methods/pencil/kernels.hpp"
#include "methods/pencil/network.hpp"

namespace phenoproof::pencil {

/// The work space of a branch's first layer. The gates are folded into the weights, so one product forward
/// and one backward give every gradient, the gates' too.
class FirstLayer {
 public:
  FirstLayer(const DesignMatrix& design, const Branch& branch);

  /// Fills units() with the units' inputs.
  void forward(const DesignMatrix& design, const Branch& branch, std::vector<float> gates);

  /// Cells by units. The caller replaces the inputs by the objective's gradients before `update`.
  FloatMatrix& units() { return units_; }
  /// The gated weights of the last forward pass, by gene.
  const FloatMatrix& folded() const { return folded_; }

  /// One Adam step on the weights and biases. Returns the gradient of the gates given to `forward`.
  std::vector<float> update(const DesignMatrix& design, const AdamStep& step, Branch& branch,
                            Branch& first_moments, Branch& second_moments);

 private:
  std::vector<float> gates_;
  FloatMatrix folded_;
  FloatMatrix units_;
  FloatMatrix products_;
};

/// Sums the rows of per-block partial sums, in order, into `total`.
void add_rows(const FloatMatrix& partial_sums, float* total);

}  // namespace phenoproof::pencil
