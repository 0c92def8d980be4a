#pragma once

#include "harness/numerics/neighbour_graph.hpp"

namespace phenoproof {

/// Each node's cluster by the Leiden algorithm (Traag, Waltman and van Eck), which maximises modularity at
/// this resolution. Clusters are numbered from 0, the largest first.
Indices leiden(const WeightedGraph& graph, double resolution, const Random& random);

double modularity(const WeightedGraph& graph, const Indices& clusters, double resolution);

}  // namespace phenoproof
