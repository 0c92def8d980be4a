#pragma once

#include "harness/results/run_tables.hpp"

// The tables that judge runs against each other, or against what was expected.

namespace phenoproof {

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

struct DifferentialRow {
  std::string cohort;
  /// abundance, expression or components.
  std::string test;
  std::string design;
  std::string cell_type;
  std::string gene = {};
  Finding finding = {};

  static constexpr std::string_view kFile = "differential.csv.gz";
  static constexpr std::string_view kHeader = "cohort,test,design,cell_type,gene,FINDING";
  static auto fields(auto& row) {
    return std::tie(row.cohort, row.test, row.design, row.cell_type, row.gene, row.finding);
  }
};

/// A term's hazard ratio in a Cox model.
struct HazardRow {
  RunKey key;
  std::string endpoint;
  std::string output;
  /// alone or adjusted.
  std::string model;
  std::string term;
  double variance_inflation = kMissing;
  Finding finding = {};

  static constexpr std::string_view kFile = "hazards.csv";
  static constexpr std::string_view kHeader = "KEY,endpoint,output,model,term,variance_inflation,FINDING";
  static auto fields(auto& row) {
    return std::tie(row.key, row.endpoint, row.output, row.model, row.term, row.variance_inflation,
                    row.finding);
  }
};

/// A sample's score for a gene set of its cohort's `context`.
struct ContextRow {
  std::string cohort;
  std::string sample;
  std::string set;
  double score = kMissing;

  static constexpr std::string_view kFile = "context.csv";
  static constexpr std::string_view kHeader = "cohort,sample,set,score";
  static auto fields(auto& row) { return std::tie(row.cohort, row.sample, row.set, row.score); }
};

/// What `fractions` or `deconvolve` gave.
struct FractionRow {
  std::string cohort;
  std::string sample;
  std::string cell_type;
  double fraction = 0;

  static constexpr std::string_view kFile = "fractions.csv";
  static constexpr std::string_view kHeader = "cohort,sample,cell_type,fraction";
  static auto fields(auto& row) { return std::tie(row.cohort, row.sample, row.cell_type, row.fraction); }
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

}  // namespace phenoproof
