#include "harness/numerics/intervals.hpp"

#include <boost/math/special_functions/beta.hpp>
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

// Hanley and McNeil's, where a member of each class has so many others beside it.
double auc_variance(double auc, double other_positives, double other_negatives, double pairs) {
  return auc * (1 - auc) * (1 + other_positives * (1 - auc) / (2 - auc) + other_negatives * auc / (1 + auc)) /
         pairs;
}

// A perfect correlation is taken as one swap of neighbouring ranks short of it, so that it is not certain.
double fisher_z(double correlation, double count) {
  const double highest = 1 - 12 / (count * (count * count - 1));
  return std::atanh(std::clamp(correlation, -highest, highest));
}

}  // namespace

Interval auc_score_interval(double auc, double positives, double negatives, double inflation) {
  const double others = (positives + negatives) / 2 - 1;
  return score_interval(
      auc, [&](double a) { return inflation * auc_variance(a, others, others, positives * negatives); });
}

Interval proportion_interval(double proportion, double count, double inflation) {
  return score_interval(proportion, [&](double p) { return inflation * p * (1 - p) / count; });
}

Interval exact_proportion_interval(size_t successes, size_t count, double level) {
  if (count == 0) return {};
  const auto lowest = [&](size_t hits) {
    if (hits == 0) return 0.0;
    return boost::math::ibeta_inv(static_cast<double>(hits), static_cast<double>(count - hits + 1),
                                  (1 - level) / 2);
  };
  return {lowest(successes), 1 - lowest(count - successes)};
}

double hanley_mcneil_error(double auc, double positives, double negatives) {
  return std::sqrt(auc_variance(auc, positives - 1, negatives - 1, positives * negatives));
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
