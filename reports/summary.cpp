#include "reports/summary.hpp"

#include <fmt/core.h>

#include "reports/pivot.hpp"
#include "reports/wording.hpp"

namespace phenoproof {
namespace {

const Names kHeadlineMetrics{"auc", "spearman"};
const Names kIntervalMetrics{"auc",      "auc_pooled",         "spearman", "spearman_pooled",
                             "accuracy", "mean_absolute_error"};
const Names kPlainMetrics{"wilcoxon_p", "cells_kept", "samples_scored"};
// Worth a row only when they are not zero.
const Names kWarningMetrics{"samples_all_rejected", "genes_missing"};

Names level_of(const RunKey& key) { return {key.method, key.perturbation, key.level}; }

Section performance(const MetricIndex& metrics) {
  Pivot pivot({"method", "metric"});
  for (const MetricSeries& series : metrics.all()) {
    const MetricRow& row = series.first();
    if (row.key.perturbation != kUnperturbed || !row.endpoint.empty()) continue;
    const bool with_interval = position_of(kIntervalMetrics, row.metric).has_value();
    const bool warns = position_of(kWarningMetrics, row.metric) && series.median().value > 0;
    if (!with_interval && !warns && !position_of(kPlainMetrics, row.metric)) continue;
    pivot.set({row.key.method, describe_metric(row)}, describe_split(row.key),
              describe_series(series, with_interval));
  }
  return {
      .heading = "Training and held-out figures",
      .table = pivot.table(),
      .legend =
          "Each is the median replicate's, with its 95% interval. Training figures show fit, not prediction. "
          "Cross-validated auc compares samples within folds; auc_pooled compares across them."};
}

Section overlaps(const Results& results) {
  std::map<std::pair<Names, std::string>, std::vector<MetricRow>> by_label;
  std::vector<std::pair<Names, std::string>> order;
  for (const OverlapRow& row : results.overlaps) {
    if (row.key.split != kTrain) continue;
    const std::pair key(level_of(row.key), row.label);
    if (!by_label.contains(key)) order.push_back(key);
    by_label[key].push_back({.value = row.jaccard, .status = "-"});
  }
  Pivot pivot({"method", "perturbation", "level"});
  for (const auto& key : order)
    pivot.set(key.first, key.second, describe_series(MetricIndex(by_label[key]).all()[0], false));
  return {
      .heading = "Overlap of the training cells' labels with the unperturbed run's",
      .table = pivot.table(),
      .legend =
          "The median over replicates of intersection over union. The seed row is the yardstick: it changes "
          "nothing but the seed. The input column compares the cells that the runs were given."};
}

Section perturbed_figures(const MetricIndex& metrics) {
  Pivot pivot({"method", "perturbation", "level"});
  bool perturbed = false;
  for (const MetricSeries& series : metrics.all()) {
    const MetricRow& row = series.first();
    const bool counts_cells = row.metric == "cells_kept" && row.key.split == kTrain;
    if (!counts_cells && !(position_of(kHeadlineMetrics, row.metric) && row.endpoint.empty())) continue;
    perturbed = perturbed || row.key.perturbation != kUnperturbed;
    const std::string column = counts_cells
                                   ? row.output + " cells"
                                   : fmt::format("{}, {}", describe_metric(row), describe_split(row.key));
    pivot.set(level_of(row.key), column, describe_series(series, false));
  }
  return {.heading = "Figures under each perturbation",
          .table = perturbed ? pivot.table() : std::vector<Names>{},
          .legend = "Medians over replicates. Cells are those kept in training."};
}

}  // namespace

Document summarise(const Results& results) {
  const MetricIndex metrics(results.metrics);
  return {results.study,
          {{.heading = "Failed steps", .bullets = results.failures},
           performance(metrics),
           overlaps(results),
           perturbed_figures(metrics),
           {.heading = "Notes on the data", .bullets = results.notes, .on_terminal = false}}};
}

}  // namespace phenoproof
