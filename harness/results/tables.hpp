#pragma once

#include "harness/results/finding_tables.hpp"
#include "harness/results/label_tables.hpp"

// The tables of a result folder; docs/results.md explains their columns. Each row type gives its file, its
// header and its fields in that order, which is all that writing and reading need.

namespace phenoproof {

/// The version of a result folder's layout and tables.
inline constexpr size_t kResultFormat = 1;

struct CohortFacts {
  /// As the training cohort names them. Of two, the second is the positive one.
  Names classes;
  /// Of an ordered outcome, from rank 1.
  Names ranks = {};
  /// Such as UMAP; empty if it has none.
  std::string embedding = {};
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
  std::map<std::string, CohortFacts> cohorts;
  /// The methods that the others should beat.
  Names baselines;
  /// What was done, as the methods paragraph of a paper.
  std::string protocol;
  std::vector<MetricRow> metrics;
  std::vector<OverlapRow> overlaps;
  std::vector<SampleRow> samples;
  std::vector<OutcomeRow> outcomes;
  std::vector<GeneRow> genes;
  std::vector<VerdictRow> verdicts;
  std::vector<ComparisonRow> comparisons;
  std::vector<AssociationRow> associations;
  std::vector<DifferentialRow> differential;
  std::vector<FractionRow> fractions;
  std::vector<ExpectationRow> expectations;
  std::vector<MarkerRow> markers;
  std::vector<EnrichmentRow> enrichments;
  std::vector<ProfileRow> profiles;
  std::vector<EmbeddingRow> embedding;
  std::vector<CellValueRow> cell_values;
  std::vector<RocRow> rocs;
  std::vector<ConfusionRow> confusions;
  std::vector<NullRow> nulls;
  std::vector<DetailRow> details;
  std::vector<SurvivalRow> survival;
  std::vector<HazardRow> hazards;
  std::vector<ContextRow> context;
  std::vector<CellRows> cells;
  std::vector<AnnotationRows> annotations;

  /// Every table but the two with a row for every cell.
  static auto tables(auto& results) {
    return std::tie(results.metrics, results.overlaps, results.samples, results.outcomes, results.genes,
                    results.verdicts, results.comparisons, results.associations, results.differential,
                    results.fractions, results.expectations, results.markers, results.enrichments,
                    results.profiles, results.embedding, results.cell_values, results.rocs,
                    results.confusions, results.nulls, results.details, results.survival, results.hazards,
                    results.context);
  }
};

}  // namespace phenoproof
