#include "harness/core/name_order.hpp"

#include <span>

namespace phenoproof {
namespace {

constexpr size_t kKeyBytes = sizeof(uint64_t);

struct KeyedName {
  uint64_t key;
  uint32_t position;
};

// The names agree before `start`.
void sort_names_from(size_t start, std::span<KeyedName> keyed, const Names& names) {
  constexpr size_t fewest_to_key = 8;
  constexpr size_t deepest = 256;
  if (keyed.size() < fewest_to_key || start >= deepest) {
    std::ranges::sort(keyed, [&](const KeyedName& a, const KeyedName& b) {
      return std::tie(names[a.position], a.position) < std::tie(names[b.position], b.position);
    });
    return;
  }
  for (KeyedName& own : keyed) {
    const std::string& name = names[own.position];
    own.key = 0;
    for (size_t k = start; k < start + kKeyBytes; ++k)
      own.key = own.key << 8U | (k < name.size() ? static_cast<unsigned char>(name[k]) : 0U);
  }
  std::ranges::sort(keyed, {}, &KeyedName::key);
  for (size_t first = 0, end = 0; first < keyed.size(); first = end) {
    while (end < keyed.size() && keyed[end].key == keyed[first].key) ++end;
    if (end - first > 1)
      sort_names_from(keyed[first].key == 0 ? deepest : start + kKeyBytes, keyed.subspan(first, end - first),
                      names);
  }
}

}  // namespace

Indices order_of_names(const Names& names) {
  Indices order = all_indices(names.size());
  if (std::ranges::is_sorted(names)) return order;
  std::vector<KeyedName> keyed;
  keyed.reserve(names.size());
  for (const uint32_t position : order) keyed.push_back({0, position});
  sort_names_from(0, keyed, names);
  for (size_t i = 0; i < order.size(); ++i) order[i] = keyed[i].position;
  return order;
}

Indices positions_among(const Names& names, const Names& others) {
  Indices positions;
  positions.reserve(names.size());
  uint32_t next = 0;
  for (const std::string& name : names) {
    while (next < others.size() && others[next] < name) ++next;
    positions.push_back(next < others.size() && others[next] == name ? next : kAbsent);
  }
  return positions;
}

}  // namespace phenoproof
