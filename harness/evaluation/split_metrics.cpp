#include "harness/evaluation/split_metrics.hpp"
#include "harness/evaluation/rank_metrics.hpp"
#include "harness/evaluation/survival_analysis.hpp"

namespace phenoproof {
namespace {

std::vector<MetricRow> outcome_rows(const SplitResult& result, Resampling resampling) {
  const Selection& selection = *result.plan->selection;
  if (!result.has_meaningful_scores()) resampling.draws = 0;
  std::vector<MetricRow> rows;
  if (selection.outcomes) rows = judge(observe(result), resampling, selection.spec->outcome->setting());
  for (size_t k = 0; k < selection.endpoints.size() && !result.plan->type.is_profile(); ++k) {
    const Endpoint& endpoint = selection.endpoints[k];
    for (MetricRow& row :
         judge_endpoint(observe(result, endpoint.outcomes, endpoint.judged_per_cell),
                        result.plan->type.outputs(), selection.spec->endpoints[k].setting(), resampling)) {
      row.endpoint = endpoint.name;
      rows.push_back(std::move(row));
    }
  }
  append(rows, analyse_ranks(result).metrics);
  append(rows, analyse_survival(result, resampling.random).metrics);
  for (MetricRow& row : rows) {
    if (!result.has_meaningful_scores()) row.value = kMissing;
    if (result.status != kOk && row.status != "not_independent") row.status = result.status;
  }
  return rows;
}

// For each level of the truth column, the label that a perfect method would give.
std::vector<int16_t> true_labels(const SplitResult& result, const Column& truth) {
  const std::optional<Outcomes>& own = result.plan->selection->outcomes;
  const OutcomeType& type = result.plan->type;
  std::vector<int16_t> labels;
  for (const std::string& level : truth.levels()) {
    const bool irrelevant =
        same_label(level, kRejectedLabel) || same_label(level, "false") || same_label(level, "0");
    int16_t& label = labels.emplace_back(type.has_classes() || irrelevant ? kRejected : 0);
    for (size_t k = 0; k < type.classes.size(); ++k) {
      if (same_label(level, type.classes[k]) || (own && same_label(level, own->type.classes[k])))
        label = static_cast<int16_t>(k);
    }
  }
  return labels;
}

std::vector<MetricRow> truth_rows(const SplitResult& result) {
  const Setting* const name = result.plan->selection->spec->find("truth");
  if (name == nullptr || !result.has_labels()) return {};
  const Column& truth = find_column(result.cohort(), *name);
  const std::vector<int16_t> by_level = true_labels(result, truth);
  size_t relevant = 0;
  size_t right = 0;
  for (size_t i = 0; i < result.rows.size(); ++i) {
    const int16_t label = truth.missing(result.rows[i]) ? kRejected : by_level[truth.codes()[result.rows[i]]];
    relevant += label != kRejected ? 1U : 0U;
    right += label != kRejected && label == result.cells.labels[i] ? 1U : 0U;
  }
  const size_t kept = result.rows.size() - result.count_label(kRejected);
  const auto share = [&](const std::string& metric, size_t part, size_t whole) {
    return MetricRow{.metric = metric,
                     .value = whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : kMissing,
                     .n = whole,
                     .status = whole > 0 ? result.status : "undefined"};
  };
  return {share("cell_precision", right, kept), share("cell_recall", right, relevant),
          share("cell_f1", 2 * right, kept + relevant)};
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
        std::ranges::count_if(result.samples, [](const SampleResult& sample) { return sample.kept == 0; }),
        result.samples.size());
  }
  add("samples_scored", result.samples.size(), result.samples.size() + result.unscored_samples);
  if (result.parts.size() == 1) {
    for (const auto& [name, value] : result.parts[0]->prediction.figures) add(name, value, cells);
  }
  if (result.parts.empty()) return rows;
  const Scored& fit = *result.parts[0];
  if (result.plan->key.split == kTest && fit.model_genes > 0)
    add("genes_missing", fit.missing_genes, fit.model_genes);
  if (result.plan->key.split == kTrain) {
    if (result.plan->method->emits.genes) add("genes_selected", fit.genes.size(), fit.model_genes);
    for (const auto& [name, value] : fit.figures) add(name, value, cells);
  }
  return rows;
}

}  // namespace

std::vector<MetricRow> measure_split(const SplitResult& result, const Resampling& resampling) {
  std::vector<MetricRow> rows = outcome_rows(result, resampling);
  append(rows, count_rows(result));
  append(rows, truth_rows(result));
  for (MetricRow& row : rows) row.key = result.plan->key;
  return rows;
}

}  // namespace phenoproof
