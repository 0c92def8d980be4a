#include "harness/evaluation/association_tests.hpp"

#include <array>
#include <cmath>

#include "harness/evaluation/findings.hpp"
#include "harness/numerics/correlation.hpp"
#include "harness/numerics/intervals.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "harness/numerics/regression.hpp"
#include "harness/numerics/roc.hpp"

namespace phenoproof {
namespace {

Indices complete_cases(const std::vector<Numbers>& variables) {
  return indices_where(variables[0].size(), [&](size_t i) {
    return std::ranges::none_of(variables, [&](const Numbers& values) { return std::isnan(values[i]); });
  });
}

// Each patient's values where the flag is 0, and where it is 1.
std::map<uint32_t, std::array<Numbers, 2>> by_patient(const Numbers& x, const Numbers& flags,
                                                      const Indices& patients) {
  std::map<uint32_t, std::array<Numbers, 2>> sides;
  for (const uint32_t i : complete_cases({x, flags}))
    sides[patients[i]][flags[i] == 1 ? 1 : 0].push_back(x[i]);
  return sides;
}

Finding checked(Finding finding) {
  if (std::isnan(finding.value) || std::isnan(finding.p)) finding.status = "undefined";
  return finding;
}

}  // namespace

Finding test_correlation(const Numbers& x, const Numbers& y, const Indices& patients) {
  const Indices known = complete_cases({x, y});
  const double rho = spearman(pick(x, known), pick(y, known));
  const auto count = static_cast<double>(distinct(pick(patients, known)).size());
  const Interval interval = correlation_interval(rho, count, kSpearmanInflation);
  return checked({.value = rho,
                  .ci_low = interval.low,
                  .ci_high = interval.high,
                  .p = correlation_p(rho, count, kSpearmanInflation),
                  .n = known.size()});
}

Finding test_groups(const Numbers& x, const Numbers& flags, const Indices& patients) {
  std::array<Numbers, 2> groups;
  for (const auto& [patient, sides] : by_patient(x, flags, patients)) {
    for (size_t side = 0; side < 2; ++side) {
      if (!sides[side].empty()) groups[side].push_back(mean(sides[side]));
    }
  }
  Numbers values = groups[0];
  append(values, groups[1]);
  std::vector<bool> positive(groups[0].size(), false);
  positive.resize(values.size(), true);
  const double auc = RankedScores(values, positive).auc();
  const Interval interval = auc_score_interval(auc, static_cast<double>(groups[1].size()),
                                               static_cast<double>(groups[0].size()), 1);
  return checked({.value = auc,
                  .ci_low = interval.low,
                  .ci_high = interval.high,
                  .p = rank_sum_p(groups[1], groups[0]),
                  .n = values.size()});
}

Finding test_pairs(const Numbers& x, const Numbers& flags, const Indices& patients) {
  Numbers differences;
  for (const auto& [patient, sides] : by_patient(x, flags, patients)) {
    if (!sides[0].empty() && !sides[1].empty()) differences.push_back(mean(sides[1]) - mean(sides[0]));
  }
  return checked({.value = median(differences), .p = signed_rank_p(differences), .n = differences.size()});
}

Finding test_adjusted(std::vector<Numbers> predictors, const Numbers& outcome, const Indices& patients,
                      double inflation) {
  predictors.push_back(outcome);
  const Indices known = complete_cases(predictors);
  predictors.pop_back();
  for (Numbers& values : predictors) values = pick(values, known);
  if (variance(predictors[0]) == 0) return {.n = known.size(), .status = "undefined"};
  std::erase_if(predictors, [](const Numbers& values) { return variance(values) == 0; });
  for (Numbers& values : predictors) {
    const double centre = mean(values);
    const double deviation = std::sqrt(variance(values));
    for (double& value : values) value = (value - centre) / deviation;
  }
  const Numbers response = pick(outcome, known);
  const LinearFit fit = fit_regression(predictors, response, {});
  if (!fit.converged) return {.n = known.size(), .status = "separated"};
  Finding finding = normal_finding(
      fit.slopes[0], inflation * logistic_slope_variance(fit, predictors, response, pick(patients, known)),
      known.size());
  for (double* log_odds : {&finding.value, &finding.ci_low, &finding.ci_high})
    *log_odds = std::exp(*log_odds);
  if (std::isinf(finding.ci_high)) return {.n = known.size(), .status = "separated"};
  return finding;
}

}  // namespace phenoproof
