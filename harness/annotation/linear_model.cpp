#include "harness/annotation/linear_model.hpp"

#include "harness/expression/gene_matching.hpp"
#include "harness/numerics/matrix_product.hpp"

namespace phenoproof {

Annotation annotate(const Cells& cells, const LinearModel& model) {
  // CellTypist leaves renamed genes out, and taking them in would change about one label in twenty.
  const Indices columns = match_genes({model.genes}, cells.gene_names(), FormerSymbols::ignored);
  Scaling scaling = model.scaling;
  for (size_t j = 0; j < columns.size(); ++j) {
    if (columns[j] == kAbsent) scaling.deviations[j] = 0;
  }
  FloatMatrix scores =
      multiply(standardised(log_normalised(cells.matrix, cells.scale, columns), scaling), model.coefficients);
  Annotation annotation{model.types};
  annotation.count_genes(columns);
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    const std::span own(scores.row(cell), model.types.size());
    for (size_t type = 0; type < own.size(); ++type) own[type] += static_cast<float>(model.intercepts[type]);
    annotation.codes.push_back(sole_best(own));
  }
  return annotation;
}

double voting_resolution(size_t cells) {
  double resolution = 5;
  for (const size_t thousands : {5U, 20U, 40U, 100U, 200U}) resolution += cells >= thousands * 1000 ? 5 : 0;
  return resolution;
}

}  // namespace phenoproof
