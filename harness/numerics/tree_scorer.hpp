#pragma once

#include "harness/numerics/forest.hpp"

namespace phenoproof {

/// The rows along a Z-shaped curve through their features' ranks, so that neighbours tend to share leaves.
Indices neighbouring_order(const FloatMatrix& features);

/// Those of 64 consecutive rows that have reached a node, one a bit.
struct RowPacket {
  static constexpr size_t kRows = 64;

  size_t first;
  uint64_t present;
};

/// Sends some rows down one tree after another. They travel in packets, which part least if the rows are in
/// neighbouring order. The order cannot change a result.
class TreeScorer {
 public:
  TreeScorer(const FloatMatrix& features, Indices rows);

  void add(const DecisionTree& tree);
  /// By the trees so far, of the row at this position.
  double probability(size_t position) const { return sums_[position] / trees_; }

 private:
  /// Features by rows.
  FloatMatrix values_;
  std::vector<double, CacheLineAllocator<double>> sums_;
  double trees_ = 0;
  /// A stack of the packets of the nodes that are waiting.
  std::vector<RowPacket> packets_;
};

}  // namespace phenoproof
