#include "harness/evaluation/outcome_metrics.hpp"

#include <cmath>

#include "harness/numerics/correlation.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "harness/numerics/roc.hpp"

namespace phenoproof {
namespace {

constexpr double kFewPatients = 3;

double weighted_mean(const Numbers& values, const Numbers& weights) {
  return std::inner_product(values.begin(), values.end(), weights.begin(), 0.0) /
         std::accumulate(weights.begin(), weights.end(), 0.0);
}

class Judge {
 public:
  Judge(const Observations& observed, const Resampling& resampling)
      : observed_(observed),
        resampling_(resampling),
        clusters_(observed.clusters()),
        ones_(observed.size(), 1) {}

  std::vector<MetricRow> rows() && {
    const OutcomeType& type = observed_.type;
    if (type.kind == OutcomeKind::two_classes) {
      add_ranking("", observed_.scores[0], observed_.in_class(type.positive));
    } else {
      for (size_t k = 0; k < type.classes.size(); ++k)
        add_ranking(type.classes[k], observed_.scores[k], observed_.in_class(k));
    }
    type.has_classes() ? add_accuracy() : add_regression();
    return std::move(rows_);
  }

 private:
  // `formula(value, inflation)` stands in for the bootstrap on cross-validated scores, where that is too
  // narrow, and wherever every draw agrees.
  template <class Formula>
  MetricRow& add(const std::string& metric, const std::string& output, const WeightedStatistic& statistic,
                 const Formula& formula) {
    const double value = statistic(ones_);
    Interval interval;
    if (!std::isnan(value) && resampling_.draws > 0) {
      if (!observed_.cross_validated())
        interval =
            percentile_interval(bootstrap(clusters_, resampling_.draws, resampling_.random, statistic));
      if (!(interval.low < interval.high))
        interval = formula(value, observed_.cross_validated() ? kCrossValidationInflation : 1);
    }
    return rows_.emplace_back(MetricRow{{},
                                        "",
                                        output,
                                        metric,
                                        value,
                                        interval.low,
                                        interval.high,
                                        observed_.size(),
                                        std::isnan(value) ? "undefined" : kOk});
  }

  void add_auc(const std::string& metric, const std::string& output, const RankedScores& ranked,
               const std::vector<bool>& positive) {
    const double positives = observed_.count_patients(positive);
    const double negatives = observed_.count_patients(positive, false);
    MetricRow& row = add(
        metric, output, [&](const Numbers& weights) { return ranked.auc(weights); },
        [&](double auc, double inflation) {
          return auc_score_interval(auc, positives, negatives, inflation);
        });
    if (row.value == 0 || row.value == 1) row.status = "separated";
    if (std::min(positives, negatives) < kFewPatients) row.status = "few_patients";
    if (std::isnan(row.value)) row.status = "no_pairs";
  }

  void add_ranking(const std::string& output, const Numbers& scores, const std::vector<bool>& positive) {
    add_auc("auc", output, RankedScores(scores, positive, observed_.folds), positive);
    if (observed_.cross_validated()) add_auc("auc_pooled", output, RankedScores(scores, positive), positive);
    MetricRow test{
        .output = output, .metric = "wilcoxon_p", .n = observed_.size(), .status = "not_independent"};
    if (!observed_.cross_validated() && !observed_.per_cell) {
      const auto side = [&](bool wanted) {
        return pick(scores, indices_where(scores.size(), [&](size_t i) { return positive[i] == wanted; }));
      };
      test.value = rank_sum_p(side(true), side(false));
      test.status = std::isnan(test.value) ? "no_pairs" : kOk;
    }
    rows_.push_back(test);
  }

  // A tie between classes calls none of them.
  bool is_right(size_t i) const {
    const auto truth = static_cast<size_t>(observed_.truth[i]);
    if (observed_.type.kind == OutcomeKind::two_classes)
      return (observed_.scores[0][i] > 0.5) == (truth == observed_.type.positive);
    return std::count_if(observed_.scores.begin(), observed_.scores.end(),
                         [&](const Numbers& scores) { return scores[i] >= observed_.scores[truth][i]; }) == 1;
  }

  void add_accuracy() {
    Numbers right;
    for (size_t i = 0; i < observed_.size(); ++i) right.push_back(is_right(i) ? 1 : 0);
    add(
        "accuracy", "", [&](const Numbers& weights) { return weighted_mean(right, weights); },
        [&](double value, double inflation) {
          return proportion_interval(value, observed_.count_patients(), inflation);
        });
  }

  void add_correlation(const std::string& metric, decltype(pearson)* correlate, const Indices& groups) {
    const auto statistic = [&](const Numbers& weights) {
      const Indices drawn = repeat_by_weight(weights);
      return correlate(pick(observed_.scores[0], drawn), pick(observed_.truth, drawn),
                       groups.empty() ? groups : pick(groups, drawn));
    };
    add(metric, "", statistic, [&](double value, double inflation) {
      return correlation_interval(value, observed_.count_patients(), inflation);
    });
  }

  void add_regression() {
    add_correlation("spearman", spearman, observed_.folds);
    if (observed_.cross_validated()) add_correlation("spearman_pooled", spearman, {});
    add_correlation("pearson", pearson, observed_.folds);
    Numbers errors;
    for (size_t i = 0; i < observed_.size(); ++i)
      errors.push_back(std::abs(observed_.scores[0][i] - observed_.truth[i]));
    add(
        "mean_absolute_error", "", [&](const Numbers& weights) { return weighted_mean(errors, weights); },
        [](double, double) { return Interval{}; });
  }

  const Observations& observed_;
  const Resampling& resampling_;
  Clusters clusters_;
  Numbers ones_;
  std::vector<MetricRow> rows_;
};

}  // namespace

std::vector<MetricRow> judge(const Observations& observed, const Resampling& resampling) {
  return Judge(observed, resampling).rows();
}

}  // namespace phenoproof
