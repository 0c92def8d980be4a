#pragma once

#include "harness/annotation/annotation.hpp"

namespace phenoproof {

/// Profiles of known types, as logs.
struct LabelledReference {
  GeneNames genes;
  Matrix profiles;
  /// Each profile's type; none is missing.
  Column types;
};

/// SingleR's classic mode (Aran et al.): the 0.8 quantile of a cell's Spearman correlations with each type's
/// profiles over the pairwise markers, repeated among the types within 0.05 of the best while some drop out.
/// A cell with none of the markers is unknown.
Annotation annotate(const Cells& cells, const LabelledReference& reference);

}  // namespace phenoproof
