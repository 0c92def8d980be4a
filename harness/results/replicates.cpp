#include "harness/results/replicates.hpp"

#include <cmath>

namespace phenoproof {

std::vector<double> MetricSeries::values() const {
  std::vector<double> defined;
  for (const MetricRow* row : replicates) {
    if (!std::isnan(row->value)) defined.push_back(row->value);
  }
  return defined;
}

const MetricRow& MetricSeries::median() const {
  const size_t defined = values().size();
  const Indices order = order_by(replicates.size(), [&](uint32_t i) {
    const double value = replicates[i]->value;
    return std::pair(std::isnan(value), std::isnan(value) ? 0 : value);
  });
  return *replicates[order[defined * 2 < replicates.size() ? defined : (defined - 1) / 2]];
}

MetricIndex::MetricIndex(const std::vector<MetricRow>& rows) {
  for (const MetricRow& row : rows) {
    const auto [entry, is_new] = positions_.try_emplace(
        {row.key.with_replicate(0), row.metric, row.output, row.endpoint}, series_.size());
    if (is_new) series_.emplace_back();
    series_[entry->second].replicates.push_back(&row);
  }
}

const MetricSeries* MetricIndex::find(const RunKey& key, const std::string& metric, const std::string& output,
                                      const std::string& endpoint) const {
  const auto found = positions_.find({key.with_replicate(0), metric, output, endpoint});
  return found != positions_.end() ? &series_[found->second] : nullptr;
}

std::vector<MetricRow> metrics_with_overlaps(const Results& results) {
  std::vector<MetricRow> rows = results.metrics;
  for (const OverlapRow& row : results.overlaps) {
    rows.push_back({.key = row.key,
                    .output = row.label,
                    .metric = "jaccard",
                    .value = row.jaccard,
                    .n = row.n_reference + row.n_perturbed - row.n_both,
                    .status = std::isnan(row.jaccard) ? "undefined" : kOk});
  }
  return rows;
}

}  // namespace phenoproof
