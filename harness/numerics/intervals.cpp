#include "harness/numerics/intervals.hpp"

#include <cmath>

#include "harness/numerics/rank_tests.hpp"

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

// A perfect correlation is taken as one swap of neighbouring ranks short of it, so that it is not certain.
double fisher_z(double correlation, double count) {
  const double highest = 1 - 12 / (count * (count * count - 1));
  return std::atanh(std::clamp(correlation, -highest, highest));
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
  const double centre = fisher_z(correlation, count);
  return {std::min(correlation, std::tanh(centre - margin)),
          std::max(correlation, std::tanh(centre + margin))};
}

double correlation_p(double correlation, double count, double inflation) {
  return count > 3 ? two_sided_normal_p(fisher_z(correlation, count) * std::sqrt((count - 3) / inflation))
                   : kMissing;
}

}  // namespace phenoproof
