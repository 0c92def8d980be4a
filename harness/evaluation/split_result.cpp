#include "harness/evaluation/split_result.hpp"

#include <cmath>

namespace phenoproof {
namespace {

void add_samples(const Scored& part, uint32_t fold, SplitResult& result) {
  const Cohort& cohort = result.cohort();
  const Indices position = invert(part.samples, cohort.samples.levels().size());
  std::vector<SampleResult> samples(part.samples.size());
  for (size_t i = 0; i < part.rows.size(); ++i) {
    const uint32_t row = part.rows[i];
    SampleResult& sample = samples[position[cohort.samples.codes()[row]]];
    if (sample.cells++ == 0) sample = {cohort.samples.codes()[row], cohort.patients.codes()[row], fold, 1};
    sample.kept += part.prediction.labels.empty() || part.prediction.labels[i] != kRejected ? 1U : 0U;
  }
  for (size_t i = 0; i < samples.size(); ++i) {
    for (const Numbers& scores : part.prediction.sample_scores) samples[i].scores.push_back(scores[i]);
    samples[i].cutoff = part.prediction.cutoff;
  }
  // Where cells are judged by their own scores, they need none of their sample.
  const bool by_cell = result.plan->selection->judged_per_cell && !part.prediction.cell_scores.empty();
  result.unscored_samples += std::erase_if(samples, [&](const SampleResult& sample) {
    return sample.cells < result.plan->selection->spec->min_cells ||
           (std::isnan(mean(sample.scores)) && !by_cell);
  });
  append(result.samples, samples);
}

void add_cells(const Scored& part, SplitResult& result) {
  append(result.rows, part.rows);
  append(result.cells.labels, part.prediction.labels);
  append(result.cells.confidences, part.prediction.confidences);
  result.cells.cell_scores.resize(part.prediction.cell_scores.size());
  for (size_t k = 0; k < part.prediction.cell_scores.size(); ++k)
    append(result.cells.cell_scores[k], part.prediction.cell_scores[k]);
}

void sort_by_name(SplitResult& result) {
  if (result.parts.size() == 1) return;
  const Indices order = order_of(result.rows);
  const auto reorder = [&](auto& values) {
    if (!values.empty()) values = pick(values, order);
  };
  reorder(result.rows);
  reorder(result.folds);
  reorder(result.cells.labels);
  reorder(result.cells.confidences);
  for (std::vector<float>& scores : result.cells.cell_scores) reorder(scores);
  result.samples = pick(
      result.samples, order_by(result.samples.size(), [&](uint32_t i) { return result.samples[i].sample; }));
}

bool rejects_all(const Scored& part) {
  const std::vector<int16_t>& labels = part.prediction.labels;
  return !labels.empty() && std::ranges::count(labels, kRejected) == std::ssize(labels);
}

std::string status_of(const SplitResult& result) {
  const auto any_part = [&](const auto& test) {
    return std::ranges::any_of(result.parts, [&](const Scored* part) { return test(*part); });
  };
  const auto unfitted = std::ranges::find_if(result.parts, [](const Scored* part) {
    return part->prediction.sample_scores.empty() && !part->prediction.status.empty();
  });
  if (result.rows.empty())
    return unfitted != result.parts.end() ? (*unfitted)->prediction.status : "no_cells";
  if (result.samples.empty()) return "no_samples";
  const bool needs_kept_cells = !result.plan->method->emits.scores_need_no_kept_cells;
  if (result.has_labels() && needs_kept_cells) {
    const size_t kept = result.rows.size() - result.count_label(kRejected);
    if (kept == 0) return kDegenerate;
    for (size_t k = 0; k < result.plan->type.classes.size(); ++k) {
      if (result.count_label(static_cast<int16_t>(k)) == kept) return kOneClass;
    }
  }
  if (unfitted != result.parts.end()) return "some_folds_not_fitted";
  const auto lacks_evidence = [](const Scored& part) { return part.prediction.status == kNoEvidence; };
  if (any_part(lacks_evidence) && any_part(std::not_fn(lacks_evidence))) return "some_folds_no_evidence";
  for (const Scored* part : result.parts) {
    if (!part->prediction.status.empty()) return part->prediction.status;
  }
  if (needs_kept_cells && any_part(rejects_all)) return "some_folds_degenerate";
  if (any_part([](const Scored& part) { return part.missing_genes * 2 > part.model_genes; }))
    return "low_gene_coverage";
  if (result.plan->method->emits.genes && any_part([](const Scored& part) { return part.genes.empty(); }))
    return "no_genes_selected";
  return kOk;
}

}  // namespace

SplitResult collect_split(const PlannedSplit& plan, const Graph& graph) {
  std::vector<const Scored*> parts;
  for (const Step<Scored> step : plan.parts) {
    if (graph.result(step) == nullptr)
      return {.plan = &plan, .status = kFailed, .failure = graph.failure(step)};
    parts.push_back(graph.result(step));
  }
  return collect_split(plan, parts);
}

SplitResult collect_split(const PlannedSplit& plan, const std::vector<const Scored*>& parts) {
  SplitResult result{.plan = &plan, .parts = parts};
  for (uint32_t fold = 0; fold < result.parts.size(); ++fold) {
    if (result.parts[fold]->prediction.sample_scores.empty()) continue;
    add_cells(*result.parts[fold], result);
    if (plan.repeated) result.folds.resize(result.rows.size(), fold);
    add_samples(*result.parts[fold], fold, result);
  }
  sort_by_name(result);
  result.status = status_of(result);
  return result;
}

}  // namespace phenoproof
