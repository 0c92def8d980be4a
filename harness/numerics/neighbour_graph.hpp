#pragma once

#include <span>

#include "harness/numerics/neighbours.hpp"

namespace phenoproof {

struct Edge {
  uint32_t to;
  float weight;
};

/// An undirected graph, with each edge listed at both its ends.
struct WeightedGraph {
  std::vector<size_t> starts{0};
  std::vector<Edge> edges;

  size_t nodes() const { return starts.size() - 1; }
  std::span<const Edge> edges_of(size_t node) const {
    return std::span(edges).subspan(starts[node], starts[node + 1] - starts[node]);
  }
};

/// UMAP's fuzzy union of the neighbourhoods (McInnes, Healy and Melville), which scanpy also clusters on.
WeightedGraph neighbour_graph(const Neighbours& neighbours);

}  // namespace phenoproof
