#include "harness/numerics/correlation.hpp"

#include <cmath>

namespace phenoproof {
namespace {

// No weights means all 1.
Numbers centred(Numbers values, const Indices& groups, const Numbers& weights = {}) {
  const size_t count = groups.empty() ? 1 : std::ranges::max(groups) + 1;
  const auto group = [&](size_t i) { return groups.empty() ? 0 : groups[i]; };
  const auto weight = [&](size_t i) { return weights.empty() ? 1 : weights[i]; };
  // Measuring from a member makes a constant group exactly zero.
  Numbers members(count);
  Numbers sums(count);
  Numbers sizes(count);
  for (size_t i = 0; i < values.size(); ++i) {
    if (weight(i) > 0) members[group(i)] = values[i];
  }
  for (size_t i = 0; i < values.size(); ++i) {
    sums[group(i)] += weight(i) * (values[i] -= members[group(i)]);
    sizes[group(i)] += weight(i);
  }
  for (size_t k = 0; k < count; ++k) sums[k] /= sizes[k] > 0 ? sizes[k] : 1;
  for (size_t i = 0; i < values.size(); ++i) values[i] -= sums[group(i)];
  return values;
}

double dot(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double weighted_pearson(Numbers x, Numbers y, const Indices& groups, const Numbers& weights) {
  x = centred(std::move(x), groups, weights);
  y = centred(std::move(y), groups, weights);
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    xx += weight * x[i] * x[i];
    xy += weight * x[i] * y[i];
    yy += weight * y[i] * y[i];
  }
  const double scale = std::sqrt(xx * yy);
  return scale > 0 ? std::clamp(xy / scale, -1.0, 1.0) : kMissing;
}

Numbers weighted_ranks(const Numbers& values, const Indices& order, const Numbers& weights) {
  Numbers ranks(values.size());
  double below = 0;
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    double tied = 0;
    while (end < order.size() && values[order[end]] == values[order[first]]) tied += weights[order[end++]];
    for (size_t k = first; k < end; ++k) ranks[order[k]] = below + (tied + 1) / 2;
    below += tied;
  }
  return ranks;
}

}  // namespace

double pearson(const Numbers& x, const Numbers& y, const Indices& groups) {
  return weighted_pearson(x, y, groups, {});
}

double spearman(const Numbers& x, const Numbers& y, const Indices& groups) {
  return weighted_pearson(average_ranks(x), average_ranks(y), groups, {});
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

WeightedCorrelation::WeightedCorrelation(Correlation kind, const Numbers& x, const Numbers& y,
                                         const Indices& groups)
    : known_(indices_where(x.size(), [&](size_t i) { return !std::isnan(x[i]) && !std::isnan(y[i]); })),
      values_{pick(x, known_), pick(y, known_)},
      groups_(groups.empty() ? groups : pick(groups, known_)) {
  if (kind == Correlation::spearman) orders_ = {order_of(values_[0]), order_of(values_[1])};
}

double WeightedCorrelation::operator()(const Numbers& weights) const {
  const Numbers own = pick(weights, known_);
  const auto side = [&](size_t k) {
    return orders_[k].empty() ? values_[k] : weighted_ranks(values_[k], orders_[k], own);
  };
  return weighted_pearson(side(0), side(1), groups_, own);
}

}  // namespace phenoproof
