#pragma once

#include "harness/numerics/neighbour_graph.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// The slowest modes of a random walk from which the density of the nodes is removed (Coifman and Lafon
/// 2006).
struct DiffusionModes {
  /// By mode, then node: the right eigenvectors, without the constant one.
  std::vector<Numbers> vectors;
  /// eigenvalue / (1 - eigenvalue), which sums a mode over walks of every length.
  Numbers lifetimes;
};

/// At most `count` modes of a connected graph of two nodes or more, by Lanczos's method.
DiffusionModes diffusion_modes(const WeightedGraph& graph, size_t count, Random random);

/// Of the `sources`, which may repeat, the node where walks that start from them all spend the most time.
/// That is the tip of a state at the end of a path, and the middle of one along it.
uint32_t deepest_source(const DiffusionModes& modes, const Indices& sources);

/// Each node's diffusion pseudotime (Haghverdi and others 2016).
Numbers diffusion_distances(const DiffusionModes& modes, uint32_t root);

}  // namespace phenoproof
