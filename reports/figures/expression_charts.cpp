#include <cmath>

#include "harness/core/random.hpp"
#include "reports/drawing/marks.hpp"
#include "reports/figures/chart.hpp"

namespace phenoproof {

// Genes and scores in the training cells of each label: dot plots, heatmaps and violins.

namespace {

constexpr size_t kMostViolinsShown = 6;
constexpr size_t kHeatmapCells = 180;

std::vector<const ProfileRow*> profiles_of(const Evidence& evidence, const Subject& subject,
                                           const std::string& feature) {
  return rows_that(evidence.results.profiles, [&](const ProfileRow& row) {
    return row.feature == feature && row.key.method == subject.key.method &&
           row.key.cohort == subject.key.cohort;
  });
}

Names top_genes(const Evidence& evidence, const Subject& subject) {
  Names genes;
  for (const MarkerRow& row : evidence.results.markers) {
    if (row.rank <= 5 && row.key.method == subject.key.method && row.key.cohort == subject.key.cohort &&
        !profiles_of(evidence, subject, row.gene).empty())
      add_once(genes, row.gene);
  }
  return genes;
}

std::string describe_groups(const Subject& subject) {
  return subject.key.method == kOutcomeLabels ? "the true classes" : subject.key.method + "'s labels";
}

Subjects offer_dot_plots(const Evidence& evidence) {
  Subjects subjects;
  for (const MarkerRow& row : evidence.results.markers) {
    if (row.rank == 1) add_once(subjects, {{.method = row.key.method, .cohort = row.key.cohort}});
  }
  std::erase_if(subjects, [&](const Subject& subject) { return top_genes(evidence, subject).empty(); });
  return subjects;
}

Chart draw_dot_plot(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const Names genes = top_genes(evidence, subject);
  Names labels;
  for (const ProfileRow* row : profiles_of(evidence, subject, genes[0])) labels.push_back(row->key.label);
  const auto radius = [](double share) { return 4.2 * std::sqrt(share); };
  const Ramp ramp = amount_ramp(0, 1);
  PlotLayout layout{.x = axis_of(labels),
                    .y = axis_of(genes),
                    .legend = {.bar = ColourBar{"mean, over the gene's highest", ramp}},
                    .most_width = 42 * static_cast<double>(labels.size())};
  layout.y.italic = true;
  for (const int percent : {10, 50, 100})
    layout.legend.entries.push_back({fmt::format("{}%{}", percent, percent == 100 ? " of cells" : ""),
                                     Swatch::dot, filled(kGuide), radius(percent / 100.0)});
  Plot plot(headed(frame, "Top markers of " + describe_groups(subject), subject.key.cohort + ", training"),
            layout);
  CsvWriter data;
  data.row("gene", "label", "share", "mean");
  for (size_t gene = 0; gene < genes.size(); ++gene) {
    const std::vector<const ProfileRow*> rows = profiles_of(evidence, subject, genes[gene]);
    double highest = 0;
    for (const ProfileRow* row : rows) highest = std::max(highest, row->mean);
    for (size_t k = 0; k < rows.size(); ++k) {
      plot.canvas().circle(plot.at(static_cast<double>(k), static_cast<double>(gene)), radius(rows[k]->share),
                           {ramp.at(rows[k]->mean / highest), kFaintInk, 0.25});
      data.row(genes[gene], rows[k]->key.label, rows[k]->share, rows[k]->mean);
    }
  }
  return {std::move(plot).finish(), data};
}

// The labels that any embedded cell has, each with its cells.
std::pair<Names, std::vector<Indices>> group_embedded(const Evidence& evidence, const Subject& subject) {
  const Names given = evidence.embedded_labels(subject.key.method, subject.key.cohort);
  std::pair<Names, std::vector<Indices>> groups;
  for (const std::string& label : evidence.labels(subject.key.cohort)) {
    const Indices cells = indices_where(given.size(), [&](size_t i) { return given[i] == label; });
    if (cells.empty()) continue;
    groups.first.push_back(label);
    groups.second.push_back(cells);
  }
  return groups;
}

Subjects offer_heatmaps(const Evidence& evidence) {
  Subjects subjects = offer_dot_plots(evidence);
  std::erase_if(subjects,
                [&](const Subject& subject) { return evidence.embedding(subject.key.cohort).empty(); });
  return subjects;
}

Chart draw_heatmap(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const Names genes = top_genes(evidence, subject);
  const auto [labels, groups] = group_embedded(evidence, subject);
  const Ramp ramp = signed_ramp(2.5);
  PlotLayout layout{.y = axis_of(genes),
                    .legend = {.bar = ColourBar{"z-score", ramp}},
                    .least_row_height = 8,
                    .has_lines = false};
  layout.y.italic = true;
  // An empty column parts the labels.
  Indices columns;
  for (size_t k = 0; k < groups.size(); ++k) {
    if (k > 0) columns.insert(columns.end(), 2, kAbsent);
    const auto first = static_cast<double>(columns.size());
    Random random(hash_of("heatmap", k));
    Indices chosen =
        pick(groups[k], random.subset(groups[k].size(), std::max<size_t>(kHeatmapCells / groups.size(), 5)));
    random.shuffle(chosen);
    append(columns, chosen);
    layout.bands.push_back({first, static_cast<double>(columns.size()), labels[k],
                            evidence.colour_of(subject.key.cohort, labels[k])});
  }
  layout.x = {.title = "random cells",
              .high = std::max(1.0, static_cast<double>(columns.size())),
              .has_ticks = false};
  Plot plot(headed(frame, "Top markers of " + describe_groups(subject), subject.key.cohort + ", training"),
            layout);
  std::map<uint32_t, std::vector<Box>> by_colour;
  CsvWriter data;
  data.row("gene", "cell", "z");
  const std::span<const EmbeddingRow> cells = evidence.embedding(subject.key.cohort);
  for (size_t gene = 0; gene < genes.size(); ++gene) {
    const Numbers values = evidence.embedded_values(subject.key.cohort, genes[gene]);
    const double centre = mean(values);
    const double deviation = std::max(std::sqrt(variance(values)), 1e-12);
    const auto y = static_cast<double>(gene);
    for (size_t column = 0; column < columns.size(); ++column) {
      if (columns[column] == kAbsent) continue;
      const double z = (values[columns[column]] - centre) / deviation;
      const Box box =
          plot.between(static_cast<double>(column), y - 0.5, static_cast<double>(column + 1), y + 0.5);
      std::vector<Box>& alike = by_colour[ramp.at(z).rgb];
      !alike.empty() && alike.back().right == box.left&& alike.back().top == box.top
          ? void(alike.back().right = box.right)
          : alike.push_back(box);
      data.row(genes[gene], cells[columns[column]].cell, static_cast<float>(z));
    }
  }
  for (const auto& [rgb, boxes] : by_colour) plot.canvas().boxes(boxes, filled({rgb}));
  return {std::move(plot).finish(), data};
}

Subjects offer_violins(const Evidence& evidence) {
  Subjects subjects;
  std::map<std::string, size_t> shown;
  for (const ProfileRow& row : evidence.results.profiles) {
    const bool is_new = subjects.empty() || subjects.back().feature != row.feature ||
                        subjects.back().key.method != row.key.method;
    if (is_new && !evidence.embedding(row.key.cohort).empty())
      subjects.push_back({.key = {.method = row.key.method, .cohort = row.key.cohort},
                          .automatic = row.kind != "marker" && shown[row.key.method]++ < kMostViolinsShown,
                          .feature = row.feature});
  }
  return subjects;
}

Chart draw_violin(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const auto [labels, groups] = group_embedded(evidence, subject);
  const Numbers values = evidence.embedded_values(subject.key.cohort, subject.feature);
  const std::vector<const ProfileRow*> rows = profiles_of(evidence, subject, subject.feature);
  PlotLayout layout{.x = axis_of(labels),
                    .y = axis_around(rows[0]->kind == "signature" ? "score" : "log expression", values),
                    .aspect = 0.75,
                    .most_width = 60 * std::max(2.0, static_cast<double>(labels.size()))};
  const bool tested = evidence.classes(subject.key.cohort) ==
                      Names(labels.begin(), labels.begin() + std::min<std::ptrdiff_t>(2, std::ssize(labels)));
  if (tested && !std::isnan(rows[0]->p_cells))
    layout.bands = {{-0.45, 1.45, "cells: " + describe_p(rows[0]->p_cells), kGuide,
                     "patients: " + describe_p(rows[0]->p_patients)}};
  Plot plot(
      headed(frame, subject.feature, fmt::format("{}, by {}", subject.key.cohort, describe_groups(subject))),
      layout);
  CsvWriter data;
  data.row("label", "cell", "value");
  const std::span<const EmbeddingRow> cells = evidence.embedding(subject.key.cohort);
  for (size_t k = 0; k < groups.size(); ++k) {
    const Numbers own = pick(values, groups[k]);
    const Colour colour =
        labels[k] == kRejectedLabel ? kGuide : evidence.colour_of(subject.key.cohort, labels[k]);
    draw_violin_shape(plot, static_cast<double>(k), own, tinted(colour));
    draw_box_plot(plot, static_cast<double>(k), own, 0.05, {kPaper, kInk});
    for (const uint32_t cell : groups[k])
      data.row(labels[k], cells[cell].cell, static_cast<float>(values[cell]));
  }
  return {std::move(plot).finish(), data};
}

}  // namespace

ChartKinds expression_charts() {
  return {{"dots", "The five markers of each label with the largest fold change.", offer_dot_plots,
           draw_dot_plot},
          {"heatmap",
           "The five markers of each label with the largest fold change, in equally many cells of each.",
           offer_heatmaps, draw_heatmap},
          {"violin",
           "The embedded training cells. P is the rank-sum test's, of the cells and of the patients' means.",
           offer_violins, draw_violin}};
}

}  // namespace phenoproof
