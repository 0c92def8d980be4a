#pragma once

#include <map>

#include "harness/results/tables.hpp"

namespace phenoproof {

/// The metrics by which runs and methods are compared.
inline const Names kHeadlineMetrics{"auc", "spearman", "c_index"};
inline bool is_headline(const std::string& metric) {
  return position_of(kHeadlineMetrics, metric).has_value();
}
/// What a headline metric is by chance. It stands in where a run has no value, so that runs can be compared.
inline double chance_level(const std::string& metric) { return metric == "spearman" ? 0 : 0.5; }

/// The rows of metrics.csv, then those of overlap.csv as the metric `jaccard` with the label as its output.
std::vector<MetricRow> metrics_with_overlaps(const Results& results);

/// One metric of one run, over its replicates.
struct MetricSeries {
  std::vector<const MetricRow*> replicates;

  const MetricRow& first() const { return *replicates[0]; }
  /// The values that are defined.
  std::vector<double> values() const;
  /// The replicate with the middle value (the lower of two). If most have no value, one of those.
  const MetricRow& median() const;
};

/// The rows of metrics.csv grouped over replicates, in the order of the table, which must outlive this.
class MetricIndex {
 public:
  explicit MetricIndex(const std::vector<MetricRow>& rows);

  const std::vector<MetricSeries>& all() const { return series_; }
  /// The key's replicate is ignored. Null if there is none.
  const MetricSeries* find(const RunKey& key, const std::string& metric, const std::string& output = "",
                           const std::string& endpoint = "") const;

 private:
  std::vector<MetricSeries> series_;
  std::map<std::tuple<RunKey, std::string, std::string, std::string>, size_t> positions_;
};

}  // namespace phenoproof
