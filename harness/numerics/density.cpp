#include "harness/numerics/density.hpp"

#include <cmath>
#include <numbers>

#include "harness/core/indices.hpp"

namespace phenoproof {
namespace {

constexpr size_t kPoints = 512;

double silverman_bandwidth(const Numbers& values) {
  const double deviation = std::sqrt(variance(values));
  const double robust = (quantile(values, 0.75) - quantile(values, 0.25)) / 1.34;
  return 0.9 * (robust > 0 ? std::min(deviation, robust) : deviation) * std::pow(values.size(), -0.2);
}

}  // namespace

Numbers Density::troughs() const {
  Numbers found;
  for (size_t k = 1, last = 1; k + 1 < heights.size(); k = ++last) {
    // Far from every value the density underflows to a flat zero, whose middle is the trough.
    while (last + 2 < heights.size() && heights[last + 1] == heights[k]) ++last;
    if (heights[k - 1] > heights[k] && heights[last + 1] > heights[k])
      found.push_back(places[(k + last) / 2]);
  }
  return found;
}

Density estimate_density(const Numbers& values, double least_bandwidth) {
  Density density{variance(values) > 0 ? std::max(silverman_bandwidth(values), least_bandwidth) : 0};
  const double h = density.bandwidth;
  if (h == 0) return density;
  const auto [least, most] = std::ranges::minmax_element(values);
  const double first_node = *least - 7 * h;
  const double spacing = (*most + 7 * h - first_node) / (kPoints - 1);
  Numbers masses(kPoints + 1);
  for (const double value : values) {
    const double place = (value - first_node) / spacing;
    masses[static_cast<size_t>(place)] += 1 - (place - std::floor(place));
    masses[static_cast<size_t>(place) + 1] += place - std::floor(place);
  }
  Numbers kernel(kPoints + 1);
  for (size_t gap = 0; gap < kernel.size(); ++gap) {
    // R spaces the kernel's points 1022/1023 as far apart as the nodes.
    const double z = static_cast<double>(gap) * spacing * (2 * kPoints - 2) / (2 * kPoints - 1) / h;
    kernel[gap] =
        std::exp(-z * z / 2) / (h * std::sqrt(2 * std::numbers::pi) * static_cast<double>(values.size()));
  }
  Numbers smoothed(kPoints + 1);
  for (size_t node = 0; node < smoothed.size(); ++node) {
    for (size_t other = 0; other < masses.size(); ++other)
      smoothed[node] += masses[other] * kernel[std::max(node, other) - std::min(node, other)];
  }
  for (size_t k = 0; k < kPoints; ++k) {
    density.places.push_back(*least - 3 * h +
                             (*most - *least + 6 * h) * static_cast<double>(k) / (kPoints - 1));
    const double place = (density.places.back() - first_node) / spacing;
    const auto node = static_cast<size_t>(place);
    density.heights.push_back(std::lerp(smoothed[node], smoothed[node + 1], place - std::floor(place)));
  }
  return density;
}

}  // namespace phenoproof
