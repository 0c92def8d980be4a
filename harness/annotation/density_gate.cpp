#include "harness/annotation/density_gate.hpp"

#include "harness/expression/normalise.hpp"
#include "harness/numerics/density.hpp"

namespace phenoproof {

double first_trough(const Cells& cells, uint32_t column) {
  const Matrix gene = log_normalised(cells.matrix, cells.scale, {column});
  Numbers values;
  for (size_t cell = 0; cell < cells.size(); ++cell) values.push_back(gene.dense_row(cell)[0]);
  const Numbers troughs = estimate_density(values).troughs();
  return troughs.empty() ? kMissing : troughs[0];
}

Annotation gate(const Cells& cells, const Indices& columns, const std::vector<double>& thresholds,
                const std::string& type) {
  const Matrix genes = log_normalised(cells.matrix, cells.scale, columns);
  Annotation annotation{{type}};
  annotation.count_genes(columns);
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    const std::vector<float> values = genes.dense_row(cell);
    annotation.codes.push_back(
        std::equal(values.begin(), values.end(), thresholds.begin(), std::greater()) ? 0 : kAbsent);
  }
  return annotation;
}

}  // namespace phenoproof
