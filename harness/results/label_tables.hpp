#pragma once

#include "harness/results/run_tables.hpp"

// The tables that describe cells and their labels.

namespace phenoproof {

/// In these tables, the method that stands for the cells' own outcomes.
inline const std::string kOutcomeLabels = "outcome";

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

/// Of an embedded cell. Zeros are left out.
struct CellValueRow {
  std::string cohort;
  std::string feature;
  std::string cell;
  float value = 0;

  static constexpr std::string_view kFile = "cell_values.csv.gz";
  static constexpr std::string_view kHeader = "cohort,feature,cell,value";
  static auto fields(auto& row) { return std::tie(row.cohort, row.feature, row.cell, row.value); }
};

}  // namespace phenoproof
