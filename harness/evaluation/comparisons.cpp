#include "harness/evaluation/comparisons.hpp"

#include <cmath>

#include "harness/evaluation/findings.hpp"
#include "harness/evaluation/runs.hpp"
#include "harness/numerics/correlation.hpp"
#include "harness/numerics/roc.hpp"

namespace phenoproof {
namespace {

using Runs = std::vector<const SplitResult*>;

double inflation_of(const Observations& observed) {
  return observed.cross_validated() ? kCrossValidationInflation : 1;
}

Finding bootstrap_difference(const Observations& a, const Observations& b, size_t output,
                             const Resampling& resampling) {
  const WeightedStatistic first = headline_statistic(a, output);
  const WeightedStatistic second = headline_statistic(b, output);
  const auto difference = [&](const Numbers& weights) { return first(weights) - second(weights); };
  Numbers draws = bootstrap(a.clusters(), affordable(resampling, a).draws, resampling.random, difference);
  std::erase_if(draws, [](double draw) { return std::isnan(draw); });
  return normal_finding(difference(Numbers(a.size(), 1)),
                        draws.size() > 1 ? variance(draws) * inflation_of(a) : kMissing, a.size());
}

std::map<std::string, Finding> test_difference(const Observations& a, const Observations& b, size_t output,
                                               const Resampling& resampling) {
  std::map<std::string, Finding> tests{{"bootstrap", bootstrap_difference(a, b, output, resampling)}};
  if (!a.type.has_classes()) return tests;
  const std::vector<bool> positive = a.in_class(a.type.class_of_output(output));
  const RankedScores first(a.scores[output], positive, a.folds);
  const RankedScores second(b.scores[output], positive, a.folds);
  const Numbers influences = differences(first.influences(), second.influences());
  tests["delong"] =
      normal_finding(first.auc() - second.auc(),
                     delong_variance(influences, positive, a.patients) * inflation_of(a), a.size());
  return tests;
}

bool has_few_patients(const Observations& observed, size_t output) {
  if (!observed.type.has_classes()) return observed.count_patients() < 2 * kFewPatients;
  std::vector<bool> side = observed.in_class(observed.type.class_of_output(output));
  const double positives = observed.count_patients(side);
  side.flip();
  return std::min(positives, observed.count_patients(side)) < kFewPatients;
}

void compare_pair(const SplitResult& first, const SplitResult& second, const Resampling& resampling,
                  std::vector<ComparisonRow>& rows) {
  const Observations all_first = observe(first);
  const Observations all_second = observe(second);
  const auto [in_first, in_second] = all_first.match(all_second);
  const Observations a = all_first.select(in_first);
  Observations b = all_second.select(in_second);
  std::string obstacle = a.folds != b.folds ? "different_folds" : "";
  b.folds = a.folds;
  for (const SplitResult* run : {&first, &second}) {
    if (!run->has_meaningful_scores()) obstacle = run->status;
  }
  const RunKey& key = first.plan->key;
  const Names outputs = first.plan->type.headlines();
  for (size_t k = 0; k < outputs.size(); ++k) {
    for (auto [test, finding] : test_difference(a, b, k, resampling)) {
      if (has_few_patients(a, k))
        finding = {.value = finding.value, .n = finding.n, .status = "few_patients"};
      rows.push_back({key.method, second.plan->key.method, key.cohort, key.split, outputs[k],
                      headline_metric(a.type) + "_difference", test,
                      obstacle.empty() ? finding : Finding{.status = obstacle}});
    }
  }
}

// Rank 1 is best, and ties share their mean.
void add_ranks(const Runs& runs, std::vector<ComparisonRow>& rows) {
  Numbers worse;
  for (const SplitResult* run : runs) worse.push_back(-mean(headline_or_chance(*run)));
  const Numbers ranks = average_ranks(worse);
  for (size_t i = 0; i < runs.size(); ++i) {
    const RunKey& key = runs[i]->plan->key;
    rows.push_back({key.method,
                    "",
                    key.cohort,
                    key.split,
                    "",
                    "rank",
                    "",
                    {.value = ranks[i], .n = runs.size(), .status = runs[i]->status}});
  }
}

void add_mean_ranks(std::vector<ComparisonRow>& rows) {
  std::map<std::string, Numbers> ranks;
  for (const ComparisonRow& row : rows) {
    if (row.metric == "rank") ranks[row.method].push_back(row.finding.value);
  }
  std::vector<ComparisonRow> means;
  for (const auto& [method, own] : ranks)
    means.push_back(
        {.method = method, .metric = "mean_rank", .finding = {.value = mean(own), .n = own.size()}});
  append(rows, pick(means, order_by(means.size(), [&](uint32_t i) { return means[i].finding.value; })));
}

}  // namespace

std::vector<ComparisonRow> compare_methods(const Runs& runs, const Resampling& resampling) {
  // A profile, and each signature of it, are different truths of one cohort.
  std::map<std::tuple<std::string, std::string, Names, Digest>, Runs> by_split;
  for (const SplitResult* run : runs) {
    const RunKey& key = run->plan->key;
    if (key.split != kTrain && run->plan->selection->outcomes)
      by_split[{key.split, key.cohort, run->plan->type.features,
                hash_of(run->plan->selection->outcomes->values)}]
          .push_back(run);
  }
  std::vector<ComparisonRow> rows;
  for (const auto& [split, methods] : by_split) {
    for (size_t i = 0; i < methods.size(); ++i) {
      for (size_t j = i + 1; j < methods.size(); ++j)
        compare_pair(*methods[i], *methods[j], resampling, rows);
    }
    if (methods.size() > 1) add_ranks(methods, rows);
  }
  add_mean_ranks(rows);
  adjust_findings(rows, &ComparisonRow::test, Adjustment::holm);
  return rows;
}

}  // namespace phenoproof
