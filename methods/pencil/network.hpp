#pragma once

#include "harness/core/indices.hpp"
#include "harness/core/random.hpp"
#include "harness/numerics/float_matrix.hpp"

namespace phenoproof::pencil {

inline constexpr size_t kHiddenUnits = 200;

/// The rejector or the predictor. Its first layer maps genes to units. A class predictor's units are its
/// outputs; the others are hidden units that a second layer sums.
struct Branch {
  /// Genes by units.
  FloatMatrix weights;
  /// One row each, by units.
  FloatMatrix biases;
  FloatMatrix output_weights;
  /// One number.
  FloatMatrix output_bias;

  Branch() = default;
  Branch(size_t genes, size_t units)
      : weights(genes, units), biases(1, units), output_weights(1, units), output_bias(1, 1) {}

  Branch with_units(const Indices& units) const;
};

/// PENCIL's parameters; docs/pencil.md gives the formulas.
struct Network {
  /// Zero for regression.
  size_t classes = 0;
  /// One row each, by genes: the gate before both branches (g) and the predictor's own (s).
  FloatMatrix gates;
  FloatMatrix predictor_gates;
  Branch rejector;
  Branch predictor;

  /// All zeros.
  Network(size_t genes, size_t class_count);

  size_t genes() const { return rejector.weights.rows(); }
};

/// The published initial values. They are handed out by position, so another gene order is another start.
Network initial_network(size_t genes, size_t classes, const Random& random);

}  // namespace phenoproof::pencil
