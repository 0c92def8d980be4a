#include "harness/evaluation/outcome_metrics.hpp"

#include <cmath>

#include "harness/numerics/correlation.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "harness/numerics/roc.hpp"

namespace phenoproof {
namespace {

double weighted_mean(const Numbers& values, const Numbers& weights, const std::vector<bool>& among) {
  double sum = 0;
  double total = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double weight = among[i] ? weights[i] : 0;
    sum += weight * values[i];
    total += weight;
  }
  return total > 0 ? sum / total : kMissing;
}

// The observations of one side whose group also has the other side: the only ones that an AUC rests on.
std::vector<bool> paired(const std::vector<bool>& positive, bool side, const Indices& groups) {
  const Indices opposed =
      groups.empty() ? groups : distinct(pick(groups, indices_where(groups.size(), [&](size_t i) {
                                                return positive[i] != side;
                                              })));
  std::vector<bool> flags;
  for (size_t i = 0; i < positive.size(); ++i) {
    flags.push_back(positive[i] == side &&
                    (groups.empty() || std::binary_search(opposed.begin(), opposed.end(), groups[i])));
  }
  return flags;
}

Interval no_formula(double /*value*/, double /*inflation*/) { return {}; }

class Judge {
 public:
  Judge(const Observations& observed, const Resampling& resampling)
      : observed_(observed),
        resampling_(resampling),
        clusters_(observed.clusters()),
        ones_(observed.size(), 1),
        everyone_(observed.size(), true) {}

  std::vector<MetricRow> outcome_rows() && {
    const OutcomeType& type = observed_.type;
    add_agreement(type.outputs());
    if (type.has_classes()) add_calls();
    if (!type.has_classes() && !observed_.raw_scores) add_error();
    return std::move(rows_);
  }

  std::vector<MetricRow> endpoint_rows(const Names& outputs) && {
    add_agreement(outputs);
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

  void add_auc(const std::string& metric, const std::string& output, const Numbers& scores,
               const std::vector<bool>& positive, const Indices& groups) {
    const RankedScores ranked(scores, positive, groups);
    const double positives = observed_.count_patients(paired(positive, true, groups));
    const double negatives = observed_.count_patients(paired(positive, false, groups));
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
    add_auc("auc", output, scores, positive, observed_.folds);
    const RankedScores pooled(scores, positive);
    if (observed_.cross_validated()) add_auc("auc_pooled", output, scores, positive, {});
    add(
        "average_precision", output,
        [&](const Numbers& weights) { return pooled.average_precision(weights); },
        [&](double value, double inflation) {
          return proportion_interval(value, observed_.count_patients(positive), inflation);
        });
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

  // The share of right calls among some observations.
  void add_rate(const std::string& metric, const Numbers& right, const std::vector<bool>& among) {
    add(
        metric, "", [&](const Numbers& weights) { return weighted_mean(right, weights, among); },
        [&](double value, double inflation) {
          return proportion_interval(value, observed_.count_patients(among), inflation);
        });
  }

  void add_calls() {
    Numbers right;
    for (size_t i = 0; i < observed_.size(); ++i)
      right.push_back(observed_.call(i) == observed_.truth[i] ? 1 : 0);
    add_rate("accuracy", right, everyone_);
    std::vector<std::vector<bool>> classes;
    double inverse_sizes = 0;
    for (size_t k = 0; k < observed_.type.classes.size(); ++k)
      inverse_sizes += 1 / observed_.count_patients(classes.emplace_back(observed_.in_class(k)));
    const auto count = static_cast<double>(classes.size());
    const auto balanced = [&](const Numbers& weights) {
      double sum = 0;
      for (const std::vector<bool>& members : classes) sum += weighted_mean(right, weights, members);
      return sum / count;
    };
    add("balanced_accuracy", "", balanced, [&](double value, double inflation) {
      return proportion_interval(value, count * count / inverse_sizes, inflation);
    });
    if (observed_.type.kind != OutcomeKind::two_classes) return;
    add_rate("sensitivity", right, classes[observed_.type.positive]);
    add_rate("specificity", right, classes[1 - observed_.type.positive]);
  }

  void add_correlation(const std::string& metric, size_t output, const std::string& name,
                       Correlate* correlate, const Indices& groups) {
    // Centring each further group uses up a patient.
    const double patients =
        observed_.count_patients() - (groups.empty() ? 0 : static_cast<double>(distinct(groups).size() - 1));
    MetricRow& row = add(
        metric, name,
        [&](const Numbers& weights) {
          return resampled(correlate, observed_.scores[output], observed_.truth, groups, weights);
        },
        [&](double value, double inflation) { return correlation_interval(value, patients, inflation); });
    if (patients < 2 * kFewPatients && row.status == kOk) row.status = "few_patients";
  }

  void add_agreement(const Names& outputs) {
    for (size_t k = 0; k < outputs.size(); ++k) {
      if (observed_.type.has_classes()) {
        add_ranking(outputs[k], observed_.scores[k], observed_.in_class(observed_.type.class_of_output(k)));
        continue;
      }
      add_correlation("spearman", k, outputs[k], spearman, observed_.folds);
      if (observed_.cross_validated()) add_correlation("spearman_pooled", k, outputs[k], spearman, {});
      add_correlation("pearson", k, outputs[k], pearson, observed_.folds);
    }
  }

  void add_error() {
    Numbers errors;
    for (size_t i = 0; i < observed_.size(); ++i)
      errors.push_back(std::abs(observed_.scores[0][i] - observed_.truth[i]));
    add(
        "mean_absolute_error", "",
        [&](const Numbers& weights) { return weighted_mean(errors, weights, everyone_); }, no_formula);
  }

  const Observations& observed_;
  const Resampling& resampling_;
  Clusters clusters_;
  Numbers ones_;
  std::vector<bool> everyone_;
  std::vector<MetricRow> rows_;
};

}  // namespace

std::vector<MetricRow> judge(const Observations& observed, const Resampling& resampling) {
  return Judge(observed, resampling).outcome_rows();
}

std::vector<MetricRow> judge_endpoint(const Observations& observed, const Names& outputs,
                                      const Resampling& resampling) {
  return Judge(observed, resampling).endpoint_rows(outputs);
}

Numbers headline_values(const Observations& observed) {
  Numbers values;
  for (size_t k = 0; k < observed.scores.size(); ++k) {
    values.push_back(observed.type.has_classes()
                         ? RankedScores(observed.scores[k],
                                        observed.in_class(observed.type.class_of_output(k)), observed.folds)
                               .auc()
                         : spearman(observed.scores[k], observed.truth, observed.folds));
  }
  return values;
}

}  // namespace phenoproof
