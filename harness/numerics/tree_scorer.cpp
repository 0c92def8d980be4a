#include "harness/numerics/tree_scorer.hpp"

#include <array>
#include <bit>
#include <span>

#include "harness/core/parallel.hpp"
#include "harness/numerics/sorting.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/numerics/tree_scorer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phenoproof::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Writes the left parts after the packets and the right parts over them, and returns how many of each.
std::array<size_t, 2> part_packets(std::span<RowPacket> packets, const float* values, float cut) {
  const hn::CappedTag<float, 16> d;
  RowPacket* const left = packets.data() + packets.size();
  size_t lefts = 0;
  size_t rights = 0;
  for (const RowPacket packet : packets) {
    uint64_t below = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < RowPacket::kRows; i += hn::MaxLanes(d)) {
      uint64_t bits = 0;
      hn::StoreMaskBits(d, hn::Le(hn::Load(d, values + packet.first + i), hn::Set(d, cut)),
                        reinterpret_cast<uint8_t*>(&bits));
      below |= bits << i;
    }
    left[lefts] = {packet.first, packet.present & below};
    lefts += (packet.present & below) != 0 ? 1 : 0;
    packets[rights] = {packet.first, packet.present & ~below};
    rights += (packet.present & ~below) != 0 ? 1 : 0;
  }
  return {lefts, rights};
}

void add_leaf_share(std::span<const RowPacket> packets, double share, double* sums) {
  const hn::CappedTag<double, 8> d;
  for (const RowPacket packet : packets) {
#pragma GCC unroll 16
    for (size_t i = 0; i < RowPacket::kRows; i += hn::MaxLanes(d)) {
      const uint64_t bits = packet.present >> i;
      const auto present = hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits));
      double* const at = sums + packet.first + i;
      hn::Store(hn::Load(d, at) + hn::IfThenElseZero(present, hn::Set(d, share)), d, at);
    }
  }
}

}  // namespace phenoproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phenoproof {
namespace {

HWY_EXPORT(part_packets);
HWY_EXPORT(add_leaf_share);

constexpr size_t kCurveBits = 24;

// For each row, the share of the rows that have a smaller value, in so many bits.
Indices coarse_ranks(const FloatMatrix& features, size_t feature, size_t bits) {
  std::vector<uint64_t> keys(features.rows());
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto value = std::bit_cast<uint32_t>(features.row(i)[feature]);
    keys[i] = uint64_t{value >> 31U == 0 ? value | 1U << 31U : ~value} << 32U | i;
  }
  sort_keys(keys);
  Indices ranks(keys.size());
  const double scale = static_cast<double>(size_t{1} << bits) / static_cast<double>(keys.size());
  for (size_t i = 0, smaller = 0; i < keys.size(); ++i) {
    if (keys[i] >> 32U != keys[smaller] >> 32U) smaller = i;
    ranks[static_cast<uint32_t>(keys[i])] = static_cast<uint32_t>(static_cast<double>(smaller) * scale);
  }
  return ranks;
}

}  // namespace

Indices neighbouring_order(const FloatMatrix& features) {
  const size_t used = std::min(features.columns(), kCurveBits);
  std::vector<uint64_t> keys(features.rows());
  std::ranges::iota(keys, 0);
  for (size_t j = 0; j < used; ++j) {
    const size_t bits = std::min<size_t>(kCurveBits / used, 12);
    std::vector<uint64_t> spread(size_t{1} << bits);
    for (size_t rank = 1; rank < spread.size(); ++rank) spread[rank] = spread[rank / 2] << used | rank % 2;
    const Indices ranks = coarse_ranks(features, j, bits);
    for (size_t i = 0; i < keys.size(); ++i) keys[i] |= spread[ranks[i]] << (32 + j);
  }
  sort_keys(keys);
  // Narrowing leaves the rows.
  return {keys.begin(), keys.end()};
}

TreeScorer::TreeScorer(const FloatMatrix& features, Indices rows)
    : sums_(block_count(rows.size(), RowPacket::kRows) * RowPacket::kRows) {
  rows.resize(sums_.size(), rows.empty() ? 0 : rows.back());
  values_ = features.select_rows(rows).transposed();
}

void TreeScorer::add(const DecisionTree& tree) {
  struct Visit {
    uint32_t node;
    size_t begin;
    size_t count;
  };
  std::vector<Visit> waiting{{0, 0, sums_.size() / RowPacket::kRows}};
  packets_.resize(std::max(packets_.size(), waiting[0].count));
  for (size_t k = 0; k < waiting[0].count; ++k) packets_[k] = {k * RowPacket::kRows, ~uint64_t{0}};
  while (!waiting.empty()) {
    const Visit visit = waiting.back();
    waiting.pop_back();
    const size_t end = visit.begin + visit.count;
    if (packets_.size() < end + visit.count) packets_.resize(2 * end);
    const std::span packets(packets_.data() + visit.begin, visit.count);
    const TreeNode& node = tree[visit.node];
    if (node.feature == kAbsent) {
      if (node.value > 0) HWY_DYNAMIC_DISPATCH(add_leaf_share)(packets, node.value, sums_.data());
      continue;
    }
    const auto [lefts, rights] = HWY_DYNAMIC_DISPATCH(part_packets)(packets, values_.row(node.feature),
                                                                    static_cast<float>(node.value));
    if (rights > 0) waiting.push_back({node.right, visit.begin, rights});
    if (lefts > 0) waiting.push_back({visit.node + 1, end, lefts});
  }
  ++trees_;
}

}  // namespace phenoproof
#endif
