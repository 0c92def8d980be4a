#include "harness/evaluation/split_metrics.hpp"

namespace phenoproof {
namespace {

// With no cell kept, or only one class, the sample scores are made up or all alike: their AUC would be a
// quiet 0.5.
std::vector<MetricRow> outcome_rows(const SplitResult& result, const Resampling& resampling) {
  Observations observed = observe(result);
  const bool meaningless = result.status == kDegenerate || result.status == kOneClass || result.rows.empty();
  std::vector<MetricRow> rows = judge(observed, {meaningless ? 0 : resampling.draws, resampling.random});
  for (MetricRow& row : rows) {
    if (meaningless) row.value = kMissing;
    if (result.status != kOk && row.status != "not_independent") row.status = result.status;
  }
  return rows;
}

std::vector<MetricRow> count_rows(const SplitResult& result) {
  std::vector<MetricRow> rows;
  const auto add = [&](const std::string& metric, auto value, size_t n, const std::string& output = "") {
    rows.push_back({.output = output,
                    .metric = metric,
                    .value = static_cast<double>(value),
                    .n = n,
                    .status = result.status});
  };
  const size_t cells = result.rows.size();
  if (result.has_labels()) {
    const Names labels = result.plan->type.labels();
    for (size_t k = 0; k < labels.size(); ++k)
      add("cells_kept", result.count_label(static_cast<int16_t>(k)), cells, labels[k]);
    add("kept_fraction",
        static_cast<double>(cells - result.count_label(kRejected)) / static_cast<double>(cells), cells);
    add("samples_all_rejected",
        std::count_if(result.samples.begin(), result.samples.end(),
                      [](const SampleResult& sample) { return sample.kept == 0; }),
        result.samples.size());
  }
  add("samples_scored", result.samples.size(), result.samples.size() + result.small_samples);
  if (cells == 0) return rows;
  const Scored& fit = *result.parts[0];
  if (result.plan->key.split == kTest && fit.model_genes > 0)
    add("genes_missing", fit.missing_genes, fit.model_genes);
  if (result.plan->key.split == kTrain) {
    if (result.plan->method->method->info().emits.genes)
      add("genes_selected", fit.genes.size(), fit.model_genes);
    for (const auto& [name, value] : fit.figures) add(name, value, cells);
  }
  return rows;
}

}  // namespace

std::vector<MetricRow> measure_split(const SplitResult& result, const Resampling& resampling) {
  std::vector<MetricRow> rows;
  if (result.plan->selection->outcomes) rows = outcome_rows(result, resampling);
  for (MetricRow& row : count_rows(result)) rows.push_back(std::move(row));
  for (MetricRow& row : rows) row.key = result.plan->key;
  return rows;
}

}  // namespace phenoproof
