#pragma once

#include "harness/study/graph.hpp"
#include "harness/study/selection.hpp"

namespace phenoproof {

/// The positions of those that are embedded: all, or 20,000, since more only hide each other in a figure.
Indices embedded_among(size_t cells);

struct Embedding {
  /// The cohort's rows, ascending.
  Indices rows;
  Layout places;
  std::string name = "UMAP";
};

/// The file's own embedding of the selected cells or, if it has none or the cohort gives options, a UMAP
/// layout.
Step<Embedding> add_embedding(Graph& graph, const Selection& selection);

std::string encode(const Embedding& embedding);
void decode(const std::string& bytes, Embedding& embedding);

}  // namespace phenoproof
