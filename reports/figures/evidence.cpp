#include "reports/figures/evidence.hpp"
#include <cmath>

namespace phenoproof {
namespace {

// Of `count` names in ascending order.
template <class NameOf>
uint32_t find_name(size_t count, const std::string& name, NameOf name_of) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    const size_t middle = (low + high) / 2;
    name_of(middle) < name ? low = middle + 1 : high = middle;
  }
  return low < count && name_of(low) == name ? static_cast<uint32_t>(low) : kAbsent;
}

}  // namespace

Evidence::Evidence(const Results& given)
    : results(given), figures_(metrics_with_overlaps(given)), metrics_(figures_) {
  for (const MetricSeries& series : metrics_.all()) {
    const MetricRow& row = series.first();
    add_once(methods_, row.key.method);
    if (row.key.perturbation == kUnperturbed && is_headline(row.metric) && row.endpoint.empty())
      headlines_.push_back(&series);
  }
  for (const OutcomeRow& row : results.outcomes) outcomes_[{row.cohort, row.endpoint, row.sample}] = &row;
}

const MetricRow& Evidence::metric(const RunKey& key, const std::string& name,
                                  const std::string& output) const {
  static const MetricRow none;
  const MetricSeries* const series = metrics_.find(key, name, output);
  if (series == nullptr) return none;
  const auto found =
      std::ranges::find_if(series->replicates, [&](const MetricRow* row) { return row->key == key; });
  return found != series->replicates.end() ? **found : none;
}

std::string Evidence::headline_of(const RunKey& key) const {
  for (const MetricSeries* series : headlines_) {
    if (series->first().key == key.with_replicate(0)) return series->first().metric;
  }
  return "auc";
}

const MetricRow& Evidence::training_figure(const MetricRow& row) const {
  for (const MetricSeries* series : headlines_) {
    const MetricRow& first = series->first();
    if (first.key.method == row.key.method && first.key.split == kTrain && first.output == row.output &&
        (row.metric.empty() || first.metric == row.metric))
      return series->median();
  }
  return metric({}, "");
}

const Names& Evidence::classes(const std::string& cohort) const {
  static const Names none;
  return results.cohorts.contains(cohort) ? results.cohorts.at(cohort).classes : none;
}

Names Evidence::labels(const std::string& cohort) const {
  Names labels = classes(cohort).empty() ? Names{"kept"} : classes(cohort);
  labels.push_back(kRejectedLabel);
  return labels;
}

Colour Evidence::colour_of(const std::string& cohort, const std::string& label) const {
  if (const std::optional<size_t> position = position_of(classes(cohort), label))
    return class_colour(*position);
  return label == "kept" ? kAccent : kNeutral;
}

std::vector<ScoredSample> Evidence::samples(const RunKey& key, const std::string& output) const {
  std::vector<ScoredSample> samples;
  double repeats = 1;
  for (const SampleRow& row : results.samples) {
    if (row.key.replicate != key.replicate || row.key != key || row.output != output || std::isnan(row.score))
      continue;
    // Repeated splits score a sample many times, one after another.
    if (!samples.empty() && samples.back().name == row.sample) {
      samples.back().score += (row.score - samples.back().score) / ++repeats;
      continue;
    }
    repeats = 1;
    // Against a profile, the truth goes by the name of the feature, or of the method that scores it.
    auto outcome = outcomes_.find({key.cohort, "", row.sample});
    if (outcome == outcomes_.end())
      outcome = outcomes_.find({key.cohort, output.empty() ? key.method : output, row.sample});
    samples.push_back({row.sample, row.score, class_of(key.cohort, row.sample),
                       outcome != outcomes_.end() ? outcome->second->value : kMissing});
  }
  return samples;
}

const std::string& Evidence::class_of(const std::string& cohort, const std::string& sample) const {
  static const std::string none;
  const auto outcome = outcomes_.find({cohort, "", sample});
  return outcome != outcomes_.end() ? outcome->second->label : none;
}

double Evidence::cutoff(const RunKey& key) const {
  if (classes(key.cohort).size() != 2) return kMissing;
  if (metrics_.find(key, "cutoff") != nullptr) return metric(key, "cutoff").value;
  const RunKey trained = training_figure({.key = key}).key.with_replicate(key.replicate);
  return metrics_.find(trained, "cutoff") != nullptr ? metric(trained, "cutoff").value : 0.5;
}

const CellRows* Evidence::cells(const RunKey& key) const {
  const auto found = rows_that(results.cells, [&](const CellRows& run) { return run.key == key; });
  return found.empty() ? nullptr : found[0];
}

std::span<const EmbeddingRow> Evidence::embedding(const std::string& cohort) const {
  const auto is_own = [&](const EmbeddingRow& row) { return row.cohort == cohort; };
  const auto begin = std::ranges::find_if(results.embedding, is_own);
  return {begin, std::find_if_not(begin, results.embedding.end(), is_own)};
}

Indices Evidence::embedded_in(const CellRows& run) const {
  Indices positions;
  for (const EmbeddingRow& row : embedding(run.key.cohort))
    positions.push_back(
        find_name(run.rows.size(), row.cell, [&](size_t i) -> const std::string& { return run.name(i); }));
  return positions;
}

Names Evidence::embedded_labels(const std::string& method, const std::string& cohort) const {
  Names labels;
  const RunKey trained{method, kUnperturbed, kBaseline, 0, cohort, kTrain};
  if (const CellRows* run = cells(cells(trained) != nullptr ? trained : trained.with_split(kTest));
      run != nullptr && !run->labels.empty()) {
    for (const uint32_t cell : embedded_in(*run)) labels.push_back(cell == kAbsent ? "" : run->label(cell));
  } else {
    for (const EmbeddingRow& row : embedding(cohort)) labels.push_back(row.outcome);
  }
  return labels;
}

Numbers Evidence::embedded_values(const std::string& cohort, const std::string& feature) const {
  const std::span<const EmbeddingRow> cells = embedding(cohort);
  Numbers values(cells.size());
  for (const CellValueRow& row : results.cell_values) {
    if (row.feature != feature || row.cohort != cohort) continue;
    const uint32_t cell =
        find_name(cells.size(), row.cell, [&](size_t i) -> const std::string& { return cells[i].cell; });
    if (cell != kAbsent) values[cell] = row.value;
  }
  return values;
}

}  // namespace phenoproof
