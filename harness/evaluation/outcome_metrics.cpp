#include "harness/evaluation/outcome_metrics.hpp"

#include <cmath>

#include "harness/evaluation/profile_metrics.hpp"
#include "harness/evaluation/survival_analysis.hpp"
#include "harness/numerics/correlation.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "harness/numerics/roc.hpp"
#include "harness/numerics/two_groups.hpp"
#include "harness/study/survival_spec.hpp"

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
                    (groups.empty() || std::ranges::binary_search(opposed, groups[i])));
  }
  return flags;
}

double median_split_p(const Numbers& first, const Numbers& second, double cut) {
  const auto above = [&](const Numbers& scores) {
    return indices_where(scores.size(), [&](size_t i) { return scores[i] > cut; }).size();
  };
  if (first.empty() || second.empty()) return kMissing;
  return fisher_exact_p(above(first), first.size() - above(first), above(second),
                        second.size() - above(second));
}

Interval no_formula(double /*value*/, double /*inflation*/) { return {}; }

class Judge {
 public:
  Judge(const Observations& observed, const Setting& spec, const Resampling& resampling)
      : observed_(observed),
        spec_(spec),
        resampling_(affordable(resampling, observed)),
        clusters_(observed.clusters()),
        ones_(observed.size(), 1),
        everyone_(observed.size(), true) {}

  std::vector<MetricRow> outcome_rows() && {
    const OutcomeType& type = observed_.type;
    if (type.is_profile()) return std::move(*this).profile_rows();
    add_agreement(type.outputs());
    if (type.has_classes()) add_calls();
    if (!type.has_classes() && !type.is_survival() && !observed_.raw_scores) add_error();
    return std::move(rows_);
  }

  std::vector<MetricRow> endpoint_rows(const Names& outputs) && {
    add_agreement(outputs);
    return std::move(rows_);
  }

 private:
  std::vector<MetricRow> profile_rows() && {
    MetricRow& row =
        add("spearman", "", headline_statistic(observed_, 0), [&](double value, double inflation) {
          return correlation_interval(value, observed_.free_patients(), inflation);
        });
    if (observed_.free_patients() < 2 * kFewPatients && row.status == kOk) row.status = "few_patients";
    append(rows_, judge_features(observed_));
    return std::move(rows_);
  }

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
    const bool independent = !observed_.cross_validated() && !observed_.per_cell;
    const auto add_test = [&](const std::string& metric, const auto& test) {
      const double p = independent ? test() : kMissing;
      rows_.push_back({.output = output,
                       .metric = metric,
                       .value = p,
                       .n = observed_.size(),
                       .status = !independent    ? "not_independent"
                                 : std::isnan(p) ? "no_pairs"
                                                 : kOk});
    };
    const auto side = [&](bool wanted) {
      return pick(scores, indices_where(scores.size(), [&](size_t i) { return positive[i] == wanted; }));
    };
    add_test("wilcoxon_p", [&] { return rank_sum_p(side(true), side(false)); });
    if (spec_.find("one_sided") != nullptr && spec_.at("one_sided").as_flag())
      add_test("wilcoxon_greater_p", [&] { return rank_sum_p(side(true), side(false), Sides::greater); });
    if (independent)
      add_test("fisher_p", [&] { return median_split_p(side(true), side(false), median(scores)); });
  }

  void add_concordance(const std::string& metric, size_t output, const std::string& name,
                       const Indices& groups) {
    const Survival survival = survival_of(observed_.truth);
    const RankedRisks ranked(survival, observed_.scores[output], groups);
    const double events = observed_.count_patients(survival.events);
    MetricRow& row = add(
        metric, name, [&](const Numbers& weights) { return ranked.concordance(weights); },
        [&](double value, double inflation) {
          return auc_score_interval(value, events, observed_.free_patients(), inflation);
        });
    if (events < kFewPatients) row.status = "few_patients";
    if (std::isnan(row.value)) row.status = "no_pairs";
  }

  // The censoring weights are the whole split's, in every bootstrap draw.
  void add_horizon(const Setting& horizon, size_t output, const std::string& name) {
    const Survival survival = survival_of(observed_.truth);
    const Numbers censoring = horizon_weights(survival, horizon.as_number());
    std::vector<bool> cases;
    std::vector<bool> controls;
    for (size_t i = 0; i < censoring.size(); ++i) {
      cases.push_back(censoring[i] > 0 && survival.times[i] < horizon.as_number());
      controls.push_back(censoring[i] > 0 && !cases[i]);
    }
    const RankedScores ranked(observed_.scores[output], cases, observed_.folds);
    const auto auc = [&](Numbers weights) {
      std::transform(weights.begin(), weights.end(), censoring.begin(), weights.begin(), std::multiplies());
      return ranked.auc(weights);
    };
    add("time_auc", qualified_output(name, horizon.text), auc, [&](double value, double inflation) {
      return auc_score_interval(value, observed_.count_patients(cases), observed_.count_patients(controls),
                                inflation);
    });
  }

  void add_survival(size_t output, const std::string& name) {
    add_concordance("c_index", output, name, observed_.folds);
    if (observed_.cross_validated()) add_concordance("c_index_pooled", output, name, {});
    if (const Setting* horizons = spec_.find("horizons")) {
      for (const Setting& horizon : horizons->as_list()) add_horizon(horizon, output, name);
    }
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

  void add_correlation(const std::string& metric, size_t output, const std::string& name, Correlation kind,
                       const Indices& groups) {
    const double patients = groups.empty() ? observed_.count_patients() : observed_.free_patients();
    MetricRow& row =
        add(metric, name, WeightedCorrelation(kind, observed_.scores[output], observed_.truth, groups),
            [&](double value, double inflation) { return correlation_interval(value, patients, inflation); });
    if (patients < 2 * kFewPatients && row.status == kOk) row.status = "few_patients";
  }

  void add_agreement(const Names& outputs) {
    for (size_t k = 0; k < outputs.size(); ++k) {
      if (observed_.type.has_classes()) {
        add_ranking(outputs[k], observed_.scores[k], observed_.in_class(observed_.type.class_of_output(k)));
        continue;
      }
      if (observed_.type.is_survival()) {
        add_survival(k, outputs[k]);
        continue;
      }
      add_correlation("spearman", k, outputs[k], Correlation::spearman, observed_.folds);
      if (observed_.cross_validated())
        add_correlation("spearman_pooled", k, outputs[k], Correlation::spearman, {});
      add_correlation("pearson", k, outputs[k], Correlation::pearson, observed_.folds);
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
  const Setting& spec_;
  Resampling resampling_;
  Clusters clusters_;
  Numbers ones_;
  std::vector<bool> everyone_;
  std::vector<MetricRow> rows_;
};

}  // namespace

std::vector<MetricRow> judge(const Observations& observed, const Resampling& resampling,
                             const Setting& spec) {
  return Judge(observed, spec, resampling).outcome_rows();
}

std::vector<MetricRow> judge_endpoint(const Observations& observed, const Names& outputs, const Setting& spec,
                                      const Resampling& resampling) {
  return Judge(observed, spec, resampling).endpoint_rows(outputs);
}

}  // namespace phenoproof
