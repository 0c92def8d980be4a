#include "methods/pencil/parameters.hpp"

namespace phenoproof::pencil {
namespace {

// Calls `visit(symbol, matrix, columns)`, where `columns` leaves out the matrix's padding.
template <class AnyNetwork, class Visit>
void each_parameter(AnyNetwork& network, const Visit& visit) {
  visit("g", network.gates, network.genes());
  visit("s", network.predictor_gates, network.genes());
  visit("U", network.rejector.weights, kHiddenUnits);
  visit("u", network.rejector.biases, kHiddenUnits);
  visit("v", network.rejector.output_weights, kHiddenUnits);
  visit("v0", network.rejector.output_bias, 1);
  if (network.classes > 0) {
    visit("A", network.predictor.weights, network.classes);
    visit("a", network.predictor.biases, network.classes);
  } else {
    visit("P", network.predictor.weights, kHiddenUnits);
    visit("p", network.predictor.biases, kHiddenUnits);
    visit("A", network.predictor.output_weights, kHiddenUnits);
    visit("a", network.predictor.output_bias, 1);
  }
}

}  // namespace

std::map<std::string, Array> to_arrays(const Network& network) {
  std::map<std::string, Array> arrays;
  each_parameter(network, [&](const std::string& symbol, const FloatMatrix& matrix, size_t columns) {
    Array& array = arrays[symbol];
    array.shape = matrix.rows() > 1 ? std::vector{columns, matrix.rows()} : std::vector{columns};
    for (size_t j = 0; j < columns; ++j) {
      // Units that were shed are written as zeros.
      for (size_t i = 0; i < matrix.rows(); ++i)
        array.values.push_back(j < matrix.columns() ? matrix.row(i)[j] : 0);
    }
  });
  return arrays;
}

Network from_arrays(const std::map<std::string, Array>& arrays, size_t genes, size_t classes) {
  Network network(genes, classes);
  each_parameter(network, [&](const std::string& symbol, FloatMatrix& matrix, size_t columns) {
    const auto found = arrays.find(symbol);
    if (found == arrays.end() || found->second.values.size() != columns * matrix.rows()) {
      throw InputError("the model is damaged: its parameter '{}' is absent or of the wrong size.", symbol);
    }
    const double* value = found->second.values.data();
    for (size_t j = 0; j < columns; ++j) {
      for (size_t i = 0; i < matrix.rows(); ++i) matrix.row(i)[j] = static_cast<float>(*value++);
    }
  });
  return network;
}

}  // namespace phenoproof::pencil
