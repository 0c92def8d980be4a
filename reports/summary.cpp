#include "reports/summary.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "reports/figures/wording.hpp"
#include "reports/findings.hpp"
#include "reports/pivot.hpp"

namespace phenoproof {
namespace {

const Names kIntervalMetrics{"auc",      "auc_pooled",          "spearman", "spearman_pooled",
                             "accuracy", "mean_absolute_error", "c_index",  "time_auc"};
const Names kPlainMetrics{"wilcoxon_p", "wilcoxon_greater_p", "logrank_p", "permutation_p", "null_mean",
                          "smallest_p", "cells_kept",         "cell_f1",   "brier"};
// Worth a row only when they are not zero.
const Names kWarningMetrics{"samples_all_rejected", "genes_missing"};

constexpr size_t kMostComparisonsOnTerminal = 13;

Names level_of(const RunKey& key) { return {key.method, key.perturbation, key.level}; }

Section warnings(const Results& results) {
  Section section{.heading = "Warnings", .bullets = results.warnings};
  for (const auto& [cohort, waiver] : results.waivers)
    section.bullets.push_back(
        fmt::format("{} asks for '{}', so its results depend on how its file was saved.", cohort, waiver));
  return section;
}

Section verdicts_by_level(const Results& results) {
  Pivot pivot({"method", "perturbation", "level", "cohort"});
  for (const VerdictRow& row : results.verdicts) {
    if (row.perturbation == kSeed || row.aspect.empty()) continue;
    const std::string effect =
        fmt::format(" ({}{:.2f})", is_headline(row.aspect) && row.effect > 0 ? "+" : "", row.effect);
    pivot.set({row.method, row.perturbation, row.level, row.cohort}, row.aspect,
              row.verdict + (row.verdict == name_of(Verdict::sensitive) ? effect : ""));
  }
  return {
      .heading = "Verdicts by level",
      .table = pivot.table(),
      .legend = "The figure is the overlap lost, the mean change of a score, or the change in the metric.",
      .on_terminal = false};
}

std::string describe_gravest(const std::vector<const VerdictRow*>& rows) {
  const Verdict verdict = gravest_verdict(rows);
  Names levels;
  for (const VerdictRow* row : rows) {
    if (row->verdict == name_of(verdict)) levels.push_back(row->level);
  }
  return verdict == Verdict::sensitive ? fmt::format("sensitive ({})", list_some(distinct(levels), 2))
                                       : name_of(verdict);
}

Section verdicts(const Results& results) {
  Pivot pivot({"method", "perturbation"});
  std::map<Names, std::vector<const VerdictRow*>> groups;
  for (const VerdictRow& row : results.verdicts) {
    if (row.perturbation == kSeed || row.aspect.empty()) continue;
    std::vector<const VerdictRow*>& group = groups[{row.method, row.perturbation, row.aspect}];
    group.push_back(&row);
    pivot.set({row.method, row.perturbation}, row.aspect, describe_gravest(group));
  }
  std::map<std::string, Names> skipped;
  for (const VerdictRow& row : results.verdicts) {
    if (row.aspect.empty())
      skipped[row.method].push_back(row.perturbation == "parameter" ? row.level : row.perturbation);
  }
  Names bullets;
  for (const auto& [method, names] : skipped)
    bullets.push_back(
        fmt::format("Not run, since it does not apply to {}: {}.", method, list_some(distinct(names), 20)));
  return {.heading = "Verdicts",
          .bullets = bullets,
          .table = pivot.table(),
          .legend =
              "The gravest over levels and cohorts, each set against a change of seed. Invariant: runs with "
              "the same seed agree exactly. "
              "Sensitive: a change that is significant and past a margin. Within noise: no such change. "
              "Unstable: the seeds themselves overlap by under 0.8. Undetermined: under 4 replicates, or "
              "nothing to compare."};
}

Section expectations(const Results& results) {
  Section section{.heading = "Expectations", .table = {{"outcome", "expectation", "found"}}};
  for (const ExpectationRow& row : results.expectations) {
    section.table.push_back(
        {row.outcome,
         row.source.empty() ? row.expectation : fmt::format("{} ({})", row.expectation, row.source),
         row.outcome == kDataMissing ? "" : row.found});
  }
  return section;
}

// That of the split's AUC or correlation, which the findings and figures show too.
const MetricRow& of_median_replicate(const MetricSeries& series, const MetricIndex& metrics) {
  const MetricRow& first = series.first();
  for (const std::string& headline : kHeadlineMetrics) {
    const MetricSeries* const lead = metrics.find(
        first.key, headline, first.metric == "cells_kept" || first.metric == "time_auc" ? "" : first.output,
        first.endpoint);
    for (const MetricRow* row : series.replicates) {
      if (lead != nullptr && row->key == lead->median().key) return *row;
    }
  }
  return series.median();
}

Section performance(const MetricIndex& metrics, const Results& results) {
  Pivot pivot({"method", "metric"});
  for (const MetricSeries& series : metrics.all()) {
    const MetricRow& row = series.first();
    if (row.key.perturbation != kUnperturbed ||
        (!row.endpoint.empty() && !is_headline(row.metric) && row.metric != "logrank_p"))
      continue;
    const bool with_interval = position_of(kIntervalMetrics, row.metric).has_value();
    const bool warns = row.metric == "gene_coverage" ? series.median().value < 1
                       : row.metric == "samples_scored"
                           ? row.value < static_cast<double>(row.n)
                           : position_of(kWarningMetrics, row.metric) && series.median().value > 0;
    if (!with_interval && !warns && !position_of(kPlainMetrics, row.metric)) continue;
    const auto waiver = results.waivers.find(row.key.cohort);
    pivot.set({row.key.method, describe_metric(row)},
              describe_split(row.key) +
                  (waiver != results.waivers.end() ? fmt::format(" ({})", waiver->second) : ""),
              describe_row(of_median_replicate(series, metrics), with_interval));
  }
  return {.heading = "Training and held-out figures",
          .table = pivot.table(),
          .legend =
              "Each is the median replicate's, with its 95% interval. Training figures show fit, not "
              "prediction; null_mean is "
              "what the method reaches on shuffled outcomes. Cross-validated auc compares samples within "
              "folds, and auc_pooled "
              "across them."};
}

Section labels(const Results& results) {
  constexpr size_t shown = 5;
  std::vector<std::tuple<LabelKey, std::string, std::string>> entries;
  for (const MarkerRow& row : results.markers) {
    if (row.rank <= shown) entries.emplace_back(row.key, "top markers", row.gene);
  }
  for (const ProfileRow& row : results.profiles) {
    if (row.p_patients < 0.05 && row.difference > 0) entries.emplace_back(row.key, "higher", row.feature);
  }
  for (const EnrichmentRow& row : results.enrichments) {
    if (row.rank <= 3 && row.p_adjusted < 0.05 && row.effect > 0)
      entries.emplace_back(row.key, "pathways, " + row.test, row.set);
  }
  Pivot pivot({"method", "label", "what"});
  std::map<Names, Names> lists;
  for (const auto& [key, what, name] : entries) {
    Names& list = lists[{key.method, key.cohort, key.label, what}];
    list.push_back(name);
    pivot.set({key.method, key.label, what}, key.cohort, list_some(list, 2 * shown));
  }
  return {
      .heading = "The cells of each label",
      .table = pivot.table(),
      .legend =
          "Of the first replicate. Higher: the described scores and genes whose patients' means are above "
          "the other classes' at p < 0.05. Pathways: the first three with an adjusted p under 0.05.",
      .on_terminal = false};
}

Section comparisons(const Results& results) {
  Section section{.heading = "Methods compared on held-out samples",
                  .table = {{"method", "versus", "split", "difference", "adjusted p"}},
                  .legend =
                      "In auc, c_index or spearman, as suits the outcome. P values are DeLong's or the "
                      "bootstrap's, adjusted by Holm's method."};
  Names ranking;
  for (const ComparisonRow& row : results.comparisons) {
    if (row.metric == "mean_rank")
      ranking.push_back(fmt::format("{} ({:.1f})", row.method, row.finding.value));
    if (row.test != (row.metric == "auc_difference" ? "delong" : "bootstrap")) continue;
    section.table.push_back({row.method, row.versus,
                             describe_split({.cohort = row.cohort, .split = row.split}) +
                                 (row.output.empty() ? "" : ", " + row.output),
                             describe_finding(row.finding), describe_value("p", row.finding.p_adjusted)});
  }
  section.on_terminal = section.table.size() <= kMostComparisonsOnTerminal;
  if (!ranking.empty())
    section.bullets.push_back("By mean rank: " + list_some(ranking, ranking.size()) + ".");
  return section;
}

Section associations(const Results& results) {
  Section section{.heading = "Associations",
                  .table = {{"of", "in", "against", "measure", "value", "adjusted p"}},
                  .legend = "P values are adjusted by Benjamini and Hochberg's method within each measure.",
                  .on_terminal = false};
  for (const AssociationRow& row : results.associations) {
    // Methods are set against each other unasked; anything else the study wanted to see.
    section.on_terminal = section.on_terminal || !row.against.starts_with("method ");
    section.table.push_back(
        {row.method.empty() ? "share of " + row.subject : std::string(trim(row.method + " " + row.subject)),
         std::string(trim(row.cohort + " " + row.split)), row.against, row.measure,
         describe_finding(row.finding), describe_value("p", row.finding.p_adjusted)});
  }
  section.on_terminal = section.on_terminal && results.context.empty();
  return section;
}

Section hazards(const Results& results) {
  Section section{.heading = "Hazard ratios",
                  .table = {{"method", "in", "model", "term", "hazard ratio", "p", "variance inflation"}},
                  .legend =
                      "Of the median replicate, by Cox regression. Cross-validated scores are standardised "
                      "within folds, and have no interval or p.",
                  .on_terminal = false};
  for (const HazardRow& row : results.hazards)
    section.table.push_back(
        {std::string(trim(row.key.method + " " + row.output)),
         describe_cohort_split(row.key) + (row.endpoint.empty() ? "" : ", " + row.endpoint), row.model,
         row.term, describe_finding(row.finding), describe_value("p", row.finding.p),
         describe_value("", row.variance_inflation)});
  return section;
}

// The first rows of each table that is no path.
std::vector<Section> details(const Results& results) {
  constexpr size_t most_items = 15;
  std::vector<Names> tables;
  std::vector<Pivot> pivots;
  std::vector<Names> items;
  for (const DetailRow& row : results.details) {
    if (!std::isnan(row.at)) continue;
    const size_t k = add_once(tables, {row.method, row.table});
    if (k == pivots.size()) {
      pivots.emplace_back(Names{"item"});
      items.emplace_back();
    }
    if (items[k].size() > most_items || add_once(items[k], row.item) == most_items) continue;
    const bool whole = row.value == std::round(row.value);
    pivots[k].set({row.item}, row.measure,
                  !row.text.empty() ? row.text
                  : whole           ? fmt::format("{}", row.value)
                                    : describe_value(row.measure, row.value));
  }
  std::vector<Section> sections;
  for (size_t k = 0; k < tables.size(); ++k)
    sections.push_back(
        {.heading = fmt::format("{}: {}", tables[k][0], tables[k][1]),
         .table = pivots[k].table(),
         .legend = fmt::format("Of the first replicate's fit to all its training samples.{}",
                               items[k].size() > most_items ? " details.csv.gz has the other rows." : ""),
         .on_terminal = false});
  return sections;
}

Section cell_types(const Results& results) {
  Section section{.heading = "Cell types against the outcome",
                  .table = {{"cohort", "test", "of", "value", "p", "adjusted p"}},
                  .legend =
                      "Values are log2 fold changes, or for components a correlation. Each type's first gene "
                      "is shown; differential.csv.gz has all."};
  std::set<std::pair<std::string, std::string>> shown;
  for (const DifferentialRow& row : results.differential) {
    if (row.test == "expression" && !shown.emplace(row.cohort, row.cell_type).second) continue;
    section.table.push_back({row.cohort, fmt::format("{}, {}", row.test, row.design),
                             std::string(trim(row.cell_type + " " + row.gene)), describe_finding(row.finding),
                             describe_value("p", row.finding.p),
                             describe_value("p", row.finding.p_adjusted)});
  }
  return section;
}

Section overlaps(const MetricIndex& metrics) {
  Pivot pivot({"method", "perturbation", "level"});
  for (const MetricSeries& series : metrics.all()) {
    const MetricRow& row = series.first();
    const bool has_labels = metrics.find(row.key, "jaccard", kRejectedLabel) != nullptr;
    const bool other_cells = row.key.perturbation.contains("annotation");
    if (row.metric == "jaccard" && row.key.split == kTrain && (has_labels || other_cells))
      pivot.set(level_of(row.key), row.output, describe_row(series.median(), false));
  }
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
    if (!counts_cells && !(is_headline(row.metric) && row.endpoint.empty())) continue;
    perturbed = perturbed || row.key.perturbation != kUnperturbed;
    const std::string column = counts_cells
                                   ? row.output + " cells"
                                   : fmt::format("{}, {}", describe_metric(row), describe_split(row.key));
    pivot.set(level_of(row.key), column, describe_row(series.median(), false));
  }
  return {.heading = "Figures under each perturbation",
          .table = perturbed ? pivot.table() : std::vector<Names>{},
          .legend = "Medians over replicates. Cells are those kept in training.",
          .on_terminal = false};
}

}  // namespace

Summary summarise(const Evidence& evidence) {
  const Results& results = evidence.results;
  const MetricIndex& metrics = evidence.metrics();
  Summary summary{{{.heading = "Failed steps", .bullets = results.failures}, warnings(results)},
                  state_findings(evidence),
                  verdicts(results),
                  {overlaps(metrics), performance(metrics, results), labels(results), hazards(results),
                   comparisons(results), verdicts_by_level(results), perturbed_figures(metrics),
                   associations(results), cell_types(results)},
                  expectations(results),
                  {.heading = "Notes on the data", .bullets = results.notes, .on_terminal = false}};
  append(summary.tables, details(results));
  return summary;
}

Document as_document(const Results& results, const Summary& summary) {
  Document document{results.study, summary.alarms};
  append(document.sections, summary.findings);
  document.sections.push_back(summary.verdicts);
  append(document.sections, summary.tables);
  append(document.sections, {summary.expectations, summary.notes});
  if (!results.protocol.empty())
    document.sections.push_back({.heading = "Methods", .bullets = {results.protocol}, .on_terminal = false});
  return document;
}

}  // namespace phenoproof
