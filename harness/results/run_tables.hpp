#pragma once

#include <memory>
#include <string>
#include <tuple>

#include "harness/data/cohort.hpp"

// The tables with rows for each run.

namespace phenoproof {

inline const std::string kUnperturbed = "none";
inline const std::string kBaseline = "baseline";
/// In overlap.csv, sets each further replicate against the first.
inline const std::string kSeed = "seed";
inline const std::string kTrain = "train";
inline const std::string kCrossValidated = "cv";
inline const std::string kTest = "test";
inline const std::string kRejectedLabel = "rejected";
inline const std::string kInputLabel = "input";
inline const std::string kOk = "ok";
/// The status of a method that tested for a signal, found none and keeps no cell.
inline const std::string kNoEvidence = "no_evidence";

struct RunKey {
  std::string method;
  std::string perturbation;
  std::string level;
  size_t replicate = 0;
  std::string cohort = {};
  std::string split = {};

  static constexpr std::string_view kHeader = "method,perturbation,level,replicate,cohort,split";
  static auto fields(auto& key) {
    return std::tie(key.method, key.perturbation, key.level, key.replicate, key.cohort, key.split);
  }

  auto operator<=>(const RunKey&) const = default;

  RunKey with_replicate(size_t number) const { return {method, perturbation, level, number, cohort, split}; }
  RunKey with_split(std::string name) const {
    return {method, perturbation, level, replicate, cohort, std::move(name)};
  }
  RunKey unperturbed() const { return {method, kUnperturbed, kBaseline, replicate, cohort, split}; }
};

/// The harness's own metrics. A method may add figures of its fit.
inline const Names kMetricNames{"auc",
                                "auc_pooled",
                                "average_precision",
                                "wilcoxon_p",
                                "accuracy",
                                "balanced_accuracy",
                                "sensitivity",
                                "specificity",
                                "spearman",
                                "spearman_pooled",
                                "pearson",
                                "mean_absolute_error",
                                "permutation_p",
                                "null_mean",
                                "smallest_p",
                                "brier",
                                "cells_kept",
                                "kept_fraction",
                                "cell_precision",
                                "cell_recall",
                                "cell_f1",
                                "samples_scored",
                                "samples_all_rejected",
                                "genes_selected",
                                "genes_missing",
                                "wilcoxon_greater_p",
                                "fisher_p",
                                "median_pearson",
                                "lower_quartile",
                                "median_score",
                                "upper_quartile",
                                "recall",
                                "nmae",
                                "predictable",
                                "feature_p",
                                "feature_p_adjusted",
                                "c_index",
                                "c_index_pooled",
                                "time_auc",
                                "logrank_p",
                                "median_survival",
                                "hazard_ratio",
                                "hazard_ratio_high",
                                "hazard_ratio_adjusted",
                                "likelihood_ratio_p",
                                "c_index_covariates",
                                "c_index_adjusted",
                                "cutpoint",
                                "cutpoint_p",
                                "cutpoint_logrank_p"};

struct MetricRow {
  RunKey key;
  std::string endpoint;
  std::string output;
  std::string metric;
  double value = kMissing;
  double ci_low = kMissing;
  double ci_high = kMissing;
  size_t n = 0;
  std::string status = kOk;

  static constexpr std::string_view kFile = "metrics.csv";
  static constexpr std::string_view kHeader = "KEY,endpoint,output,metric,value,ci_low,ci_high,n,status";
  static auto fields(auto& row) {
    return std::tie(row.key, row.endpoint, row.output, row.metric, row.value, row.ci_low, row.ci_high, row.n,
                    row.status);
  }
};

struct OverlapRow {
  RunKey key;
  std::string label;
  double jaccard = kMissing;
  size_t n_reference = 0;
  size_t n_perturbed = 0;
  size_t n_both = 0;

  static constexpr std::string_view kFile = "overlap.csv";
  static constexpr std::string_view kHeader = "KEY,label,jaccard,n_reference,n_perturbed,n_both";
  static auto fields(auto& row) {
    return std::tie(row.key, row.label, row.jaccard, row.n_reference, row.n_perturbed, row.n_both);
  }
};

struct SampleRow {
  RunKey key;
  /// Empty outside cross-validation.
  std::string fold;
  std::string sample;
  std::string patient;
  std::string output;
  double score = kMissing;

  static constexpr std::string_view kFile = "samples.csv";
  static constexpr std::string_view kHeader = "KEY,fold,sample,patient,output,score";
  static auto fields(auto& row) {
    return std::tie(row.key, row.fold, row.sample, row.patient, row.output, row.score);
  }
};

struct OutcomeRow {
  std::string cohort;
  std::string sample;
  std::string patient;
  std::string endpoint;
  /// The class, if there are classes; with survival, `event` or `censored`.
  std::string label;
  double value = kMissing;

  static constexpr std::string_view kFile = "outcomes.csv";
  static constexpr std::string_view kHeader = "cohort,sample,patient,endpoint,label,value";
  static auto fields(auto& row) {
    return std::tie(row.cohort, row.sample, row.patient, row.endpoint, row.label, row.value);
  }
};

struct GeneRow {
  RunKey key;
  std::string fold;
  std::string gene;
  double weight = kMissing;
  std::string list = {};

  static constexpr std::string_view kFile = "genes.csv";
  static constexpr std::string_view kHeader = "KEY,fold,gene,weight,list";
  static auto fields(auto& row) { return std::tie(row.key, row.fold, row.gene, row.weight, row.list); }
};

struct RocRow {
  RunKey key;
  std::string output;
  float false_positive_rate = 0;
  float true_positive_rate = 0;

  static constexpr std::string_view kFile = "roc.csv";
  static constexpr std::string_view kHeader = "KEY,output,false_positive_rate,true_positive_rate";
  static auto fields(auto& row) {
    return std::tie(row.key, row.output, row.false_positive_rate, row.true_positive_rate);
  }
};

struct ConfusionRow {
  RunKey key;
  std::string truth;
  /// Empty for a tie between classes.
  std::string call;
  size_t n = 0;

  static constexpr std::string_view kFile = "confusion.csv";
  static constexpr std::string_view kHeader = "KEY,truth,call,n";
  static auto fields(auto& row) { return std::tie(row.key, row.truth, row.call, row.n); }
};

/// Of a method's first unperturbed fit.
struct DetailRow {
  std::string method;
  std::string cohort;
  std::string table;
  std::string item;
  double at = kMissing;
  std::string measure;
  double value = kMissing;
  std::string text;

  static constexpr std::string_view kFile = "details.csv.gz";
  static constexpr std::string_view kHeader = "method,cohort,table,item,at,measure,value,text";
  static auto fields(auto& row) {
    return std::tie(row.method, row.cohort, row.table, row.item, row.at, row.measure, row.value, row.text);
  }
};

/// One step of the Kaplan-Meier curve of the patients with high scores, or low.
struct SurvivalRow {
  RunKey key;
  std::string endpoint;
  std::string output;
  std::string group;
  double time = 0;
  size_t at_risk = 0;
  size_t events = 0;
  size_t censored = 0;
  double survival = 1;

  static constexpr std::string_view kFile = "survival.csv";
  static constexpr std::string_view kHeader =
      "KEY,endpoint,output,group,time,at_risk,events,censored,survival";
  static auto fields(auto& row) {
    return std::tie(row.key, row.endpoint, row.output, row.group, row.time, row.at_risk, row.events,
                    row.censored, row.survival);
  }
};

/// The headline metric after one shuffle of the outcomes, which the key's replicate counts.
struct NullRow {
  RunKey key;
  std::string output;
  double value = kMissing;

  static constexpr std::string_view kFile = "null.csv";
  static constexpr std::string_view kHeader = "KEY,output,value";
  static auto fields(auto& row) { return std::tie(row.key, row.output, row.value); }
};

/// One run's rows of cells.csv.gz, by column because there may be millions. They are in the order of their
/// names.
struct CellRows {
  RunKey key;
  std::shared_ptr<const Cohort> cohort;
  Indices rows;
  Names label_names;
  /// Positions in label_names; negative is rejected. Each of these three may be empty.
  std::vector<int16_t> labels;
  std::vector<float> scores;
  std::vector<float> confidences;

  const std::string& name(size_t i) const { return cohort->cells[rows[i]]; }
  const std::string& sample(size_t i) const { return cohort->samples[rows[i]]; }
  const std::string& label(size_t i) const {
    return labels[i] < 0 ? kRejectedLabel : label_names[static_cast<size_t>(labels[i])];
  }

  static constexpr std::string_view kFile = "cells.csv.gz";
  static constexpr std::string_view kHeader = "KEY,cell,sample,label,score,confidence";
};

}  // namespace phenoproof
