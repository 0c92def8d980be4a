#include "harness/numerics/intervals.hpp"

#include <cmath>

namespace phenoproof {
namespace {

template <class Variance>
Interval score_interval(double observed, const Variance& variance) {
  if (std::isnan(observed)) return {};
  const auto limit = [&](double outside) {
    double inside = observed;
    for (int halving = 0; halving < 50; ++halving) {
      const double middle = (inside + outside) / 2;
      (std::abs(middle - observed) <= kNormalQuantile975 * std::sqrt(variance(middle)) ? inside : outside) =
          middle;
    }
    return inside;
  };
  return {limit(0), limit(1)};
}

}  // namespace

Interval auc_score_interval(double auc, double positives, double negatives, double inflation) {
  const double others = (positives + negatives) / 2 - 1;
  return score_interval(auc, [&](double a) {
    return inflation * a * (1 - a) * (1 + others * ((1 - a) / (2 - a) + a / (1 + a))) /
           (positives * negatives);
  });
}

Interval proportion_interval(double proportion, double count, double inflation) {
  return score_interval(proportion, [&](double p) { return inflation * p * (1 - p) / count; });
}

Interval correlation_interval(double correlation, double count, double inflation) {
  if (std::isnan(correlation)) return {};
  if (count <= 3) return {-1, 1};
  const double margin = kNormalQuantile975 * std::sqrt(inflation / (count - 3));
  // A perfect correlation is taken as one swap of neighbouring ranks short of it, to keep its interval open.
  const double highest = 1 - 12 / (count * (count * count - 1));
  const double centre = std::atanh(std::clamp(correlation, -highest, highest));
  return {std::min(correlation, std::tanh(centre - margin)),
          std::max(correlation, std::tanh(centre + margin))};
}

}  // namespace phenoproof
