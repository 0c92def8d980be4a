#pragma once

#include "harness/annotation/annotation.hpp"
#include "harness/expression/normalise.hpp"

namespace phenoproof {

/// One-against-rest logistic regressions on standardised log-normalised genes, as CellTypist's are.
struct LinearModel {
  Names genes;
  Names types;
  Scaling scaling;
  /// Genes by types.
  FloatMatrix coefficients;
  std::vector<double> intercepts;
};

/// Each cell's best type, over the genes that it shares with the model.
Annotation annotate(const Cells& cells, const LinearModel& model);

/// The resolution at which CellTypist clusters so many cells for its majority vote.
double voting_resolution(size_t cells);

}  // namespace phenoproof
