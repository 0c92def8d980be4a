#include "harness/evaluation/profile_metrics.hpp"

#include <map>

#include "harness/evaluation/outcome_metrics.hpp"
#include "harness/numerics/correlation.hpp"
#include "harness/numerics/intervals.hpp"
#include "harness/numerics/multiplicity.hpp"

namespace phenoproof {
namespace {

// Two points always lie on a line.
constexpr size_t kFewestToCorrelate = 3;

std::vector<MetricRow> judge_feature(const Observations& own, const std::string& name) {
  Numbers correlations;
  Numbers errors;
  const Indices folds = own.cross_validated() ? own.folds : Indices(own.size());
  for (const Indices& fold : group_positions(folds, folds.empty() ? 0 : std::ranges::max(folds) + 1)) {
    if (fold.size() < kFewestToCorrelate) continue;
    const Numbers truth = pick(own.truth, fold);
    const Numbers scores = pick(own.scores[0], fold);
    Numbers misses = differences(scores, truth);
    for (double& miss : misses) miss = std::abs(miss);
    const auto [least, most] = std::ranges::minmax_element(truth);
    correlations.push_back(pearson(scores, truth));
    errors.push_back(*least < *most ? mean(misses) / (*most - *least) : kMissing);
  }
  const double r = pearson(own.scores[0], own.truth, own.folds);
  const Interval interval = std::isnan(r)
                                ? Interval{}
                                : correlation_interval(r, own.free_patients(),
                                                       own.cross_validated() ? kCrossValidationInflation : 1);
  std::vector<MetricRow> rows{{{}, "", name, "pearson", r, interval.low, interval.high, own.size()},
                              {.output = name, .metric = "nmae", .value = mean(errors), .n = own.size()}};
  if (own.cross_validated())
    rows.push_back(
        {.output = name, .metric = "median_pearson", .value = median(correlations), .n = own.size()});
  return rows;
}

// The paper's limits, with a test that counts patients.
std::vector<MetricRow> call_features(const std::vector<MetricRow>& rows, const Observations& observed) {
  constexpr double least_correlation = 0.3;
  const Indices correlations =
      indices_where(rows.size(), [&](size_t i) { return rows[i].metric == "pearson"; });
  const double patients = observed.free_patients();
  Numbers p;
  for (const uint32_t i : correlations)
    p.push_back(std::isnan(rows[i].value)
                    ? kMissing
                    : correlation_p(rows[i].value, patients,
                                    observed.cross_validated() ? kCrossValidationInflation : 1));
  p = adjust_p_values(p, Adjustment::benjamini_hochberg);
  std::vector<MetricRow> calls;
  for (size_t k = 0; k < p.size(); ++k) {
    const MetricRow& row = rows[correlations[k]];
    const bool passes = p[k] < 0.05 && row.value > least_correlation && rows[correlations[k] + 1].value < 1;
    calls.push_back({.output = row.output,
                     .metric = "predictable",
                     .value = std::isnan(p[k]) ? kMissing : static_cast<double>(passes),
                     .n = row.n});
  }
  return calls;
}

}  // namespace

Numbers feature_correlations(const Observations& observed) {
  Numbers correlations;
  for (size_t k = 0; k < observed.scores.size(); ++k) {
    const Observations own = observed.feature(k);
    correlations.push_back(pearson(own.scores[0], own.truth, own.folds));
  }
  return correlations;
}

std::vector<MetricRow> judge_features(const Observations& observed) {
  std::vector<MetricRow> rows;
  for (size_t k = 0; k < observed.scores.size(); ++k)
    append(rows, judge_feature(observed.feature(k), observed.type.features[k]));
  append(rows, call_features(rows, observed));
  std::map<std::string, Numbers> by_metric;
  for (const MetricRow& row : rows) by_metric[row.metric].push_back(row.value);
  for (const auto& [metric, values] : by_metric)
    rows.push_back({.metric = metric, .value = mean(values), .n = values.size()});
  for (MetricRow& row : rows) row.status = std::isnan(row.value) ? "undefined" : kOk;
  return rows;
}

}  // namespace phenoproof
