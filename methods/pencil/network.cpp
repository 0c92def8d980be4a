#include "methods/pencil/network.hpp"

#include <cmath>

namespace phenoproof::pencil {
namespace {

FloatMatrix select(const FloatMatrix& matrix, const Indices& rows, const Indices& columns) {
  FloatMatrix selected(rows.size(), columns.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0; j < columns.size(); ++j) selected.row(i)[j] = matrix.row(rows[i])[columns[j]];
  }
  return selected;
}

Branch select(const Branch& branch, const Indices& genes, const Indices& units) {
  Branch selected = branch;
  selected.weights = select(branch.weights, genes, units);
  selected.biases = select(branch.biases, {0}, units);
  selected.output_weights = select(branch.output_weights, {0}, units);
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

Network Network::subset(const Indices& kept_genes, const Indices& kept_units) const {
  Network smaller(0, classes);
  smaller.gates = select(gates, {0}, kept_genes);
  smaller.predictor_gates = select(predictor_gates, {0}, kept_genes);
  smaller.rejector = select(rejector, kept_genes, kept_units);
  smaller.predictor = select(predictor, kept_genes, all_indices(predictor.weights.width()));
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
