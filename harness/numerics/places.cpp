#include "harness/numerics/places.hpp"

#include <array>

#include "harness/numerics/dense_vectors.hpp"
#include "harness/numerics/sorting.hpp"

namespace phenoproof {
namespace {

// Calls `found(i, position)` with the first threshold that is not below each value. Several searches run
// abreast and without branches, to hide each other's latency.
template <class Found>
void locate(std::span<const double> values, const Numbers& thresholds, Found found) {
  constexpr size_t abreast = 8;
  for (size_t first = 0; first < values.size(); first += abreast) {
    const size_t count = std::min(abreast, values.size() - first);
    std::array<double, abreast> sought{};
    std::copy_n(&values[first], count, sought.begin());
    std::array<size_t, abreast> low{};
    for (size_t length = thresholds.size(); length > 1; length -= length / 2) {
#pragma GCC unroll 8
      for (size_t i = 0; i < abreast; ++i)
        low[i] += static_cast<size_t>(thresholds[low[i] + length / 2 - 1] < sought[i]) * (length / 2);
    }
    for (size_t i = 0; i < count; ++i) found(first + i, low[i]);
  }
}

// A cell has few of a signature's genes, and so few thresholds. A vectorised pass for each then beats a
// search.
constexpr size_t kFewThresholds = 5;

void count_by_passes(std::span<const double> values, const Numbers& thresholds, Indices& counts) {
  auto left = static_cast<uint32_t>(values.size());
  for (size_t at = 0; at + 1 < thresholds.size(); ++at) {
    const auto [above, equal] = count_above_and_equal(values, thresholds[at]);
    counts[2 * at] = static_cast<uint32_t>(left - above - equal);
    counts[2 * at + 1] = static_cast<uint32_t>(equal);
    left = static_cast<uint32_t>(above);
  }
  counts[counts.size() - 2] = left;
}

}  // namespace

std::vector<Place> places_among(std::span<const double> values, size_t zeros, const Numbers& wanted) {
  Numbers thresholds = wanted;
  thresholds.push_back(std::numeric_limits<double>::infinity());
  sort_keys(thresholds);
  thresholds.erase(std::ranges::unique(thresholds).begin(), thresholds.end());
  // Of each threshold: the values between it and the one before, then those equal to it.
  Indices counts(2 * thresholds.size());
  const auto count = [&](size_t i, size_t at) {
    ++counts[2 * at + static_cast<size_t>(thresholds[at] == values[i])];
  };
  thresholds.size() <= kFewThresholds ? count_by_passes(values, thresholds, counts)
                                      : locate(values, thresholds, count);
  locate(std::array{0.0}, thresholds, [&](size_t, size_t at) {
    counts[2 * at + static_cast<size_t>(thresholds[at] == 0)] += static_cast<uint32_t>(zeros);
  });
  std::partial_sum(counts.rbegin(), counts.rend(), counts.rbegin());
  std::vector<Place> places(wanted.size());
  locate(wanted, thresholds, [&](size_t i, size_t at) {
    places[i] = {counts[2 * at + 2], counts[2 * at + 1] - counts[2 * at + 2]};
  });
  return places;
}

std::vector<Place> places_by_position(const Numbers& values, const Indices& wanted) {
  const Indices above =
      invert(order_by(values.size(), [&](uint32_t i) { return -values[i]; }), values.size());
  std::vector<Place> places;
  for (const uint32_t i : wanted) places.push_back({above[i], 1});
  return places;
}

}  // namespace phenoproof
