#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace phenoproof {

/// Positions of cells, genes or samples.
using Indices = std::vector<uint32_t>;

/// The position of something that is not there.
inline constexpr uint32_t kAbsent = std::numeric_limits<uint32_t>::max();

/// A number that is missing or undefined.
inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

inline Indices all_indices(size_t count) {
  Indices indices(count);
  std::ranges::iota(indices, 0U);
  return indices;
}

template <class Predicate>
Indices indices_where(size_t count, Predicate wanted) {
  Indices indices;
  for (uint32_t i = 0; i < count; ++i) {
    if (wanted(i)) indices.push_back(i);
  }
  return indices;
}

/// The positions in ascending order of `key(position)`; equal keys keep their order.
template <class Key>
Indices order_by(size_t count, Key key) {
  Indices order = all_indices(count);
  std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) { return key(a) < key(b); });
  return order;
}

template <class Item>
Indices order_of(const std::vector<Item>& items) {
  return order_by(items.size(), [&](uint32_t i) -> const Item& { return items[i]; });
}

template <class Item>
std::vector<Item> pick(const std::vector<Item>& items, const Indices& positions) {
  std::vector<Item> picked;
  picked.reserve(positions.size());
  for (const uint32_t position : positions) picked.push_back(items[position]);
  return picked;
}

template <class Item>
void append(std::vector<Item>& to, const std::vector<Item>& from) {
  to.append_range(from);
}

/// For each of `count` positions, where it stands in `positions`, or kAbsent.
inline Indices invert(const Indices& positions, size_t count) {
  Indices inverse(count, kAbsent);
  for (uint32_t i = 0; i < positions.size(); ++i) {
    if (positions[i] != kAbsent) inverse[positions[i]] = i;
  }
  return inverse;
}

/// The positions that hold each of `count` codes. kAbsent is in no group.
inline std::vector<Indices> group_positions(const Indices& codes, size_t count) {
  std::vector<Indices> groups(count);
  for (uint32_t i = 0; i < codes.size(); ++i) {
    if (codes[i] != kAbsent) groups[codes[i]].push_back(i);
  }
  return groups;
}

template <class Item>
std::vector<Item> distinct(std::vector<Item> items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
  return items;
}

}  // namespace phenoproof
