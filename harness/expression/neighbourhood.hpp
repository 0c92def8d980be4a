#pragma once

#include "harness/data/cohort.hpp"
#include "harness/numerics/neighbour_graph.hpp"

namespace phenoproof {

struct NeighbourhoodOptions {
  size_t variable_genes = 2000;
  size_t components = 30;
  /// Each cell counts as one of its own, as in scanpy and Seurat.
  size_t neighbours = 15;
  /// Each cell's batch from 0, for Harmony to remove; or none.
  Indices batches = {};
};

struct Neighbourhood {
  FloatMatrix components;
  WeightedGraph graph;
};

/// The usual road from expression to a graph: variable genes, standardising, principal components, batch
/// correction and nearest neighbours.
Neighbourhood find_neighbourhood(const Cells& cells, const NeighbourhoodOptions& options,
                                 const Random& random);

}  // namespace phenoproof
