#pragma once

#include "harness/study/graph.hpp"
#include "harness/study/selection.hpp"

namespace phenoproof {

/// More cells than this only hide each other in a figure.
inline constexpr size_t kMostEmbeddedCells = 20'000;

struct Embedding {
  /// The cohort's rows, ascending.
  Indices rows;
  Layout places;
};

/// The file's own embedding of the selected cells or, if it has none or the cohort gives options, a UMAP
/// layout.
Step<Embedding> add_embedding(Graph& graph, const Selection& selection);

std::string encode(const Embedding& embedding);
void decode(const std::string& bytes, Embedding& embedding);

}  // namespace phenoproof
