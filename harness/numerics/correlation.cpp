#include "harness/numerics/correlation.hpp"

#include <cmath>

namespace phenoproof {
namespace {

Numbers centred(Numbers values, const Indices& groups) {
  const size_t count = groups.empty() ? 1 : *std::max_element(groups.begin(), groups.end()) + 1;
  const auto group = [&](size_t i) { return groups.empty() ? 0 : groups[i]; };
  // Measuring from a member makes a constant group exactly zero.
  Numbers members(count);
  Numbers sums(count);
  Numbers sizes(count);
  for (size_t i = 0; i < values.size(); ++i) members[group(i)] = values[i];
  for (size_t i = 0; i < values.size(); ++i) {
    sums[group(i)] += values[i] -= members[group(i)];
    ++sizes[group(i)];
  }
  for (size_t i = 0; i < values.size(); ++i) values[i] -= sums[group(i)] / sizes[group(i)];
  return values;
}

double dot(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

double pearson(const Numbers& x, const Numbers& y, const Indices& groups) {
  const Numbers a = centred(x, groups);
  const Numbers b = centred(y, groups);
  const double scale = std::sqrt(dot(a, a) * dot(b, b));
  return scale > 0 ? std::clamp(dot(a, b) / scale, -1.0, 1.0) : kMissing;
}

double spearman(const Numbers& x, const Numbers& y, const Indices& groups) {
  return pearson(average_ranks(x), average_ranks(y), groups);
}

Numbers pearson_with_each(const std::vector<Numbers>& vectors, const Numbers& y) {
  const Numbers b = centred(y, {});
  const double b_squares = dot(b, b);
  Numbers correlations;
  for (const Numbers& x : vectors) {
    double sum = 0;
    double squares = 0;
    double products = 0;
    for (size_t i = 0; i < x.size(); ++i) {
      const double a = x[i] - x[0];
      sum += a;
      squares += a * a;
      products += a * b[i];
    }
    const double scale = std::sqrt((squares - sum * sum / static_cast<double>(x.size())) * b_squares);
    correlations.push_back(scale > 0 ? products / scale : kMissing);
  }
  return correlations;
}

double resampled(Correlate* correlate, const Numbers& x, const Numbers& y, const Indices& groups,
                 const Numbers& weights) {
  Indices drawn;
  for (uint32_t i = 0; i < weights.size(); ++i) drawn.insert(drawn.end(), static_cast<size_t>(weights[i]), i);
  return correlate(pick(x, drawn), pick(y, drawn), groups.empty() ? groups : pick(groups, drawn));
}

}  // namespace phenoproof
