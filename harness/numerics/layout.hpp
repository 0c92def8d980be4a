#pragma once

#include "harness/data/cohort.hpp"
#include "harness/numerics/neighbour_graph.hpp"

namespace phenoproof {

/// A UMAP layout of the graph, started from the points' first two coordinates. Similarity in the plane is
/// 1 / (1 + d^2), which is close to UMAP's at a `min_dist` of 0.3 and needs no powers.
Layout umap_layout(const WeightedGraph& graph, const FloatMatrix& points, Random random);

}  // namespace phenoproof
