#include "methods/pencil/network.hpp"

#include <cmath>

namespace phenoproof::pencil {
namespace {

FloatMatrix select_columns(const FloatMatrix& matrix, const Indices& columns) {
  FloatMatrix selected(matrix.rows(), columns.size());
  for (size_t i = 0; i < matrix.rows(); ++i) {
    for (size_t j = 0; j < columns.size(); ++j) selected.row(i)[j] = matrix.row(i)[columns[j]];
  }
  return selected;
}

void fill_uniform(FloatMatrix& matrix, size_t columns, double low, double high, Random& random) {
  for (size_t i = 0; i < matrix.rows(); ++i) {
    for (size_t j = 0; j < columns; ++j)
      matrix.row(i)[j] = static_cast<float>(low + (high - low) * random.uniform());
  }
}

void initialise(Branch& branch, size_t classes, Random random) {
  const size_t units = classes > 0 ? classes : kHiddenUnits;
  const double first = 1 / std::sqrt(static_cast<double>(branch.weights.rows()));
  fill_uniform(branch.weights, units, -first, first, random);
  fill_uniform(branch.biases, units, -first, first, random);
  if (classes > 0) return;
  const double second = 1 / std::sqrt(static_cast<double>(units));
  fill_uniform(branch.output_weights, units, -second, second, random);
  fill_uniform(branch.output_bias, 1, -second, second, random);
}

}  // namespace

Network::Network(size_t genes, size_t class_count)
    : classes(class_count),
      gates(1, genes),
      predictor_gates(1, genes),
      rejector(genes, kHiddenUnits),
      predictor(genes, class_count > 0 ? class_count : kHiddenUnits) {}

Branch Branch::with_units(const Indices& units) const {
  Branch smaller = *this;
  for (FloatMatrix* part : {&smaller.weights, &smaller.biases, &smaller.output_weights})
    *part = select_columns(*part, units);
  return smaller;
}

Network initial_network(size_t genes, size_t classes, const Random& random) {
  Network network(genes, classes);
  Random gates = random.child("gates");
  const double bound = 1 / std::sqrt(static_cast<double>(genes));
  fill_uniform(network.gates, genes, 0, bound, gates);
  fill_uniform(network.predictor_gates, genes, 0, bound, gates);
  initialise(network.rejector, 0, random.child("rejector"));
  initialise(network.predictor, classes, random.child("predictor"));
  return network;
}

}  // namespace phenoproof::pencil
