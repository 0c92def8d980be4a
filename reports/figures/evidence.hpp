#pragma once

#include <span>

#include "harness/numerics/ranks.hpp"
#include "harness/results/replicates.hpp"
#include "reports/drawing/colour.hpp"

namespace phenoproof {

struct ScoredSample {
  std::string name;
  double score;
  /// Its true class, if it has one; and its outcome as a number, if it is known.
  std::string label = {};
  double value = kMissing;
};

/// A study's results, indexed for documents and figures. They must outlive it.
class Evidence {
 public:
  explicit Evidence(const Results& given);
  Evidence(const Evidence&) = delete;
  Evidence& operator=(const Evidence&) = delete;

  const Results& results;
  /// With the overlaps, as the metric `jaccard`.
  const MetricIndex& metrics() const { return metrics_; }
  const Names& methods() const { return methods_; }
  /// The headline metric of each unperturbed method, cohort, split and output.
  const std::vector<const MetricSeries*>& headlines() const { return headlines_; }
  /// The row of exactly this replicate. Its value is NaN if there is none.
  const MetricRow& metric(const RunKey& key, const std::string& name, const std::string& output = "") const;

  /// The name of the headline metric of a run; `auc` if it has none.
  std::string headline_of(const RunKey& key) const;
  /// The median of the same method, metric and output in training.
  const MetricRow& training_figure(const MetricRow& row) const;

  const Names& classes(const std::string& cohort) const;
  /// The classes or `kept`, then `rejected`.
  Names labels(const std::string& cohort) const;
  Colour colour_of(const std::string& cohort, const std::string& label) const;

  std::vector<ScoredSample> samples(const RunKey& key, const std::string& output) const;
  const std::string& class_of(const std::string& cohort, const std::string& sample) const;
  /// Above it a sample is called positive; NaN if there is no one such score.
  double cutoff(const RunKey& key) const;

  /// Null if the run's cells are not listed.
  const CellRows* cells(const RunKey& key) const;
  std::span<const EmbeddingRow> embedding(const std::string& cohort) const;
  /// For each embedded cell, its position among the run's, or kAbsent.
  Indices embedded_in(const CellRows& run) const;
  /// For each embedded cell, the label that a method gave it in training, or its outcome. Empty where there
  /// is none.
  Names embedded_labels(const std::string& method, const std::string& cohort) const;
  Numbers embedded_values(const std::string& cohort, const std::string& feature) const;

 private:
  std::vector<MetricRow> figures_;
  MetricIndex metrics_;
  Names methods_;
  std::vector<const MetricSeries*> headlines_;
  /// By cohort, endpoint and sample.
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, const OutcomeRow*> outcomes_;
};

/// The rows of a table that pass a test.
template <class Row, class Test>
std::vector<const Row*> rows_that(const std::vector<Row>& table, Test test) {
  std::vector<const Row*> found;
  for (const Row& row : table) {
    if (test(row)) found.push_back(&row);
  }
  return found;
}

/// Adds the item unless it is there, and gives its position.
template <class Item>
size_t add_once(std::vector<Item>& items, const Item& item) {
  const auto position = static_cast<size_t>(std::ranges::find(items, item) - items.begin());
  if (position == items.size()) items.push_back(item);
  return position;
}

}  // namespace phenoproof
