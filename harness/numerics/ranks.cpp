#include "harness/numerics/ranks.hpp"

#include <cmath>

namespace phenoproof {

Numbers average_ranks(const Numbers& values) {
  const Indices order = order_of(values);
  Numbers ranks(values.size());
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    end = begin + 1;
    while (end < order.size() && values[order[end]] == values[order[begin]]) ++end;
    for (size_t i = begin; i < end; ++i) ranks[order[i]] = static_cast<double>(begin + end + 1) / 2;
  }
  return ranks;
}

double quantile(Numbers values, double probability) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return kMissing;
  const double place = probability * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::nth_element(values.begin(), below, values.end());
  if (place == std::floor(place)) return *below;
  return *below + (place - std::floor(place)) * (*std::min_element(below + 1, values.end()) - *below);
}

double mean(const Numbers& values) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return count > 0 ? sum / count : kMissing;
}

Numbers differences(Numbers first, const Numbers& second) {
  std::transform(first.begin(), first.end(), second.begin(), first.begin(), std::minus());
  return first;
}

double variance(const Numbers& values) {
  if (values.size() < 2) return 0;
  // Measuring from a member makes the variance of equal values exactly zero.
  Numbers shifted = values;
  for (double& value : shifted) value -= values[0];
  const double centre = mean(shifted);
  double squares = 0;
  for (const double value : shifted) squares += (value - centre) * (value - centre);
  return squares / static_cast<double>(values.size() - 1);
}

}  // namespace phenoproof
