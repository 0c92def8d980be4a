#pragma once

#include "harness/core/random.hpp"
#include "harness/numerics/float_matrix.hpp"

namespace phenoproof {

struct Neighbour {
  /// Squared.
  float distance;
  uint32_t point;

  bool operator<(const Neighbour& other) const {
    return distance < other.distance || (distance == other.distance && point < other.point);
  }
};

/// For each point, the nearest first.
using Neighbours = std::vector<std::vector<Neighbour>>;

/// For each query, its `count` nearest candidates by Euclidean distance. Every pair is compared.
Neighbours nearest_among(const FloatMatrix& queries, const FloatMatrix& candidates, size_t count);

struct NeighbourOptions {
  size_t count = 15;
  /// Each point is compared with about this many near it, so the search is exact for fewer points.
  size_t candidates = 16'000;
};

/// Each point's nearest other points.
Neighbours nearest_neighbours(const FloatMatrix& points, const NeighbourOptions& options,
                              const Random& random);

/// The centres of `count` clusters, by Lloyd's iterations from random points.
FloatMatrix cluster_centres(const FloatMatrix& points, size_t count, Random random);

}  // namespace phenoproof
