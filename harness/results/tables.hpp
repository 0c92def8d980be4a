#pragma once

#include <memory>
#include <string>
#include <tuple>

#include "harness/data/cohort.hpp"

// The tables of a result folder; docs/results.md explains their columns. Each row type gives its file, its
// header and its fields in that order, which is all that writing and reading need.

namespace phenoproof {

/// The version of a result folder's layout and tables.
inline constexpr size_t kResultFormat = 1;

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

  auto operator<=>(const RunKey&) const =
      default;  // NOLINT(modernize-use-nullptr): misreads the defaulted operator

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
                                "genes_missing"};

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
  /// The class, if there are classes.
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

  static constexpr std::string_view kFile = "genes.csv";
  static constexpr std::string_view kHeader = "KEY,fold,gene,weight";
  static auto fields(auto& row) { return std::tie(row.key, row.fold, row.gene, row.weight); }
};

enum class Verdict { invariant, within_noise, sensitive, unstable, undetermined, not_applicable };

/// In the order of Verdict.
inline const Names kVerdictNames{"invariant", "within_noise", "sensitive",
                                 "unstable",  "undetermined", "not_applicable"};

inline const std::string& name_of(Verdict verdict) { return kVerdictNames[static_cast<size_t>(verdict)]; }

struct VerdictRow {
  std::string method;
  std::string perturbation;
  std::string level;
  std::string cohort;
  std::string aspect;
  double effect = kMissing;
  double seed_noise = kMissing;
  double p = kMissing;
  std::string verdict = {};

  static constexpr std::string_view kFile = "verdicts.csv";
  static constexpr std::string_view kHeader =
      "method,perturbation,level,cohort,aspect,effect,seed_noise,p,verdict";
  static auto fields(auto& row) {
    return std::tie(row.method, row.perturbation, row.level, row.cohort, row.aspect, row.effect,
                    row.seed_noise, row.p, row.verdict);
  }
};

/// A figure with its test, as the last columns of a table.
struct Finding {
  double value = kMissing;
  double ci_low = kMissing;
  double ci_high = kMissing;
  double p = kMissing;
  double p_adjusted = kMissing;
  size_t n = 0;
  std::string status = kOk;

  static constexpr std::string_view kHeader = "value,ci_low,ci_high,p,p_adjusted,n,status";
  static auto fields(auto& row) {
    return std::tie(row.value, row.ci_low, row.ci_high, row.p, row.p_adjusted, row.n, row.status);
  }
};

struct ComparisonRow {
  std::string method;
  std::string versus;
  std::string cohort;
  std::string split;
  std::string output;
  std::string metric;
  std::string test = {};
  Finding finding = {};

  static constexpr std::string_view kFile = "comparisons.csv";
  static constexpr std::string_view kHeader = "method,versus,cohort,split,output,metric,test,FINDING";
  static auto fields(auto& row) {
    return std::tie(row.method, row.versus, row.cohort, row.split, row.output, row.metric, row.test,
                    row.finding);
  }
};

struct AssociationRow {
  /// Empty, with the split, for a cell type's share.
  std::string method;
  std::string cohort;
  std::string split;
  /// A method's output, or a cell type.
  std::string subject;
  std::string against;
  std::string measure;
  Finding finding = {};

  static constexpr std::string_view kFile = "associations.csv";
  static constexpr std::string_view kHeader = "method,cohort,split,subject,against,measure,FINDING";
  static auto fields(auto& row) {
    return std::tie(row.method, row.cohort, row.split, row.subject, row.against, row.measure, row.finding);
  }
};

inline const std::string kMet = "met";
inline const std::string kNotMet = "not met";
/// It matches no row of the results.
inline const std::string kUnmatched = "error";
inline const std::string kReproduced = "reproduced";
inline const std::string kNotReproduced = "not reproduced";
inline const std::string kDataMissing = "data missing";

struct ExpectationRow {
  std::string expectation;
  std::string outcome;
  std::string found;
  /// Of a published claim.
  std::string source;

  static constexpr std::string_view kFile = "expectations.csv";
  static constexpr std::string_view kHeader = "expectation,outcome,found,source";
  static auto fields(auto& row) { return std::tie(row.expectation, row.outcome, row.found, row.source); }
};

/// The training cells to which a method's first unperturbed fit gives one label.
struct LabelKey {
  std::string method;
  std::string cohort;
  std::string label;

  static constexpr std::string_view kHeader = "method,cohort,label";
  static auto fields(auto& key) { return std::tie(key.method, key.cohort, key.label); }
  bool operator==(const LabelKey&) const = default;
};

struct MarkerRow {
  LabelKey key;
  std::string gene;
  /// From 1; none for a gene that was tested and is no marker.
  double rank = kMissing;
  double fold_change = kMissing;
  double share_in = kMissing;
  double share_out = kMissing;
  double p = kMissing;
  double p_adjusted = kMissing;

  static constexpr std::string_view kFile = "markers.csv";
  static constexpr std::string_view kHeader =
      "method,cohort,label,gene,rank,fold_change,share_in,share_out,p,p_adjusted";
  static auto fields(auto& row) {
    return std::tie(row.key, row.gene, row.rank, row.fold_change, row.share_in, row.share_out, row.p,
                    row.p_adjusted);
  }
};

struct EnrichmentRow {
  LabelKey key;
  std::string collection;
  std::string test;
  std::string set;
  size_t rank = 0;
  size_t size = 0;
  size_t found = 0;
  double effect = kMissing;
  double p = kMissing;
  double p_adjusted = kMissing;
  std::string genes;

  static constexpr std::string_view kFile = "enrichment.csv";
  static constexpr std::string_view kHeader =
      "method,cohort,label,collection,test,set,rank,size,found,effect,p,p_adjusted,genes";
  static auto fields(auto& row) {
    return std::tie(row.key, row.collection, row.test, row.set, row.rank, row.size, row.found, row.effect,
                    row.p, row.p_adjusted, row.genes);
  }
};

struct ProfileRow {
  LabelKey key;
  std::string feature;
  /// signature, gene or marker.
  std::string kind;
  size_t cells = 0;
  double mean = kMissing;
  double share = kMissing;
  double difference = kMissing;
  double p_cells = kMissing;
  double p_patients = kMissing;

  static constexpr std::string_view kFile = "profiles.csv";
  static constexpr std::string_view kHeader =
      "method,cohort,label,feature,kind,cells,mean,share,difference,p_cells,p_patients";
  static auto fields(auto& row) {
    return std::tie(row.key, row.feature, row.kind, row.cells, row.mean, row.share, row.difference,
                    row.p_cells, row.p_patients);
  }
};

struct EmbeddingRow {
  std::string cohort;
  std::string cell;
  std::string sample;
  /// Its class, or its value.
  std::string outcome;
  float x = 0;
  float y = 0;

  static constexpr std::string_view kFile = "embedding.csv.gz";
  static constexpr std::string_view kHeader = "cohort,cell,sample,outcome,x,y";
  static auto fields(auto& row) {
    return std::tie(row.cohort, row.cell, row.sample, row.outcome, row.x, row.y);
  }
};

/// A column that `prepare` made, whole because there may be millions of cells.
struct AnnotationRows {
  std::string level;
  std::shared_ptr<const Cohort> cohort;
  std::string column;

  static constexpr std::string_view kFile = "annotations.csv.gz";
  static constexpr std::string_view kHeader = "level,cohort,column,cell,sample,label";
};

/// One run's rows of cells.csv.gz, by column because there may be millions.
struct CellRows {
  RunKey key;
  std::shared_ptr<const Cohort> cohort;
  Indices rows;
  Names label_names;
  /// Positions in label_names; negative is rejected. Each of these three may be empty.
  std::vector<int16_t> labels;
  std::vector<float> scores;
  std::vector<float> confidences;

  static constexpr std::string_view kFile = "cells.csv.gz";
  static constexpr std::string_view kHeader = "KEY,cell,sample,label,score,confidence";
};

struct Results {
  std::string study;
  /// What the user should know about the data and the run.
  Names notes;
  /// Reasons to distrust the held-out figures.
  Names warnings;
  /// The steps that failed, each with its reason.
  Names failures;
  /// By cohort, the rule of the harness that it waives, such as "order: file".
  std::map<std::string, std::string> waivers;
  std::vector<MetricRow> metrics;
  std::vector<OverlapRow> overlaps;
  std::vector<SampleRow> samples;
  std::vector<OutcomeRow> outcomes;
  std::vector<GeneRow> genes;
  std::vector<VerdictRow> verdicts;
  std::vector<ComparisonRow> comparisons;
  std::vector<AssociationRow> associations;
  std::vector<ExpectationRow> expectations;
  std::vector<MarkerRow> markers;
  std::vector<EnrichmentRow> enrichments;
  std::vector<ProfileRow> profiles;
  std::vector<EmbeddingRow> embedding;
  std::vector<CellRows> cells;
  std::vector<AnnotationRows> annotations;

  /// Every table but the two with a row for every cell.
  static auto tables(auto& results) {
    return std::tie(results.metrics, results.overlaps, results.samples, results.outcomes, results.genes,
                    results.verdicts, results.comparisons, results.associations, results.expectations,
                    results.markers, results.enrichments, results.profiles, results.embedding);
  }
};

}  // namespace phenoproof
