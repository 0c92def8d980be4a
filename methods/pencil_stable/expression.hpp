#pragma once

#include "methods/pencil_stable/map_summaries.hpp"
#include "methods/pencil_stable/reading.hpp"

namespace phenoproof::stable {

/// A cluster of landmarks whose cells' expression follows a response.
struct Region {
  size_t partition;
  uint32_t cluster;
  size_t output;
  /// Of a sample's mean over its cells there.
  Reading reading;
};

/// For each of several clusterings, each landmark's cluster. No one of them is right, so a cell's label is
/// their vote.
std::vector<Indices> partition_map(const CellMap& map, const Random& random);

struct TestedCluster {
  size_t partition;
  uint32_t cluster;
  /// Each unit's cells in it.
  std::vector<Indices> groups;
  /// By response, adjusted for all the clusters.
  Numbers p = {};
};

struct ExpressionTest {
  /// For each shuffle, the truth first, the p that no cluster's expression follows any response.
  Numbers p;
  std::vector<TestedCluster> clusters;
};

/// Groups by genes.
FloatMatrix group_means(const Matrix& standardised, const std::vector<Indices>& groups);

/// Tests every cluster on the cells that are not `taken`.
ExpressionTest test_expression(const Matrix& standardised, const std::vector<Indices>& partitions,
                               const Places& places, const std::vector<bool>& taken, const Design& design);

/// The clusters that pass at `level`, and that predict held-out patients.
std::vector<Region> read_regions(const Matrix& standardised, const ExpressionTest& test, const Design& design,
                                 double level);

}  // namespace phenoproof::stable
