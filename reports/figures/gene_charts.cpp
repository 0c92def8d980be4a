#include <cmath>

#include "reports/drawing/marks.hpp"
#include "reports/figures/chart.hpp"

namespace phenoproof {

// Lists of genes and pathways: weights, volcano plots and enrichment.

namespace {

constexpr size_t kMostBars = 15;
constexpr size_t kMostPathways = 10;
constexpr size_t kNamedEachWay = 6;

// Below the least double, p is 0.
double minus_log(double p) { return -std::log10(std::max(p, 1e-300)); }

std::string describe_cells(const Subject& subject) {
  return subject.key.method == kOutcomeLabels
             ? fmt::format("cells of {} samples", subject.label)
             : fmt::format("{}'s {} cells", subject.key.method, subject.label);
}

Subjects offer_weights(const Evidence& evidence) {
  Subjects subjects;
  for (const GeneRow& row : evidence.results.genes) {
    if (row.key.replicate == 0 && row.key.split == kTrain &&
        (subjects.empty() || subjects.back().key != row.key))
      subjects.push_back({row.key, row.key.perturbation == kUnperturbed});
  }
  return subjects;
}

Chart draw_weights(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const auto rows =
      rows_that(evidence.results.genes, [&](const GeneRow& row) { return row.key == subject.key; });
  Names genes;
  Numbers weights;
  CsvWriter data;
  data.row("gene", "weight");
  for (size_t k = 0; k < std::min(rows.size(), kMostBars); ++k)
    data.row(genes.emplace_back(rows[k]->gene), weights.emplace_back(rows[k]->weight));
  Numbers extent = weights;
  extent.push_back(0);
  PlotLayout layout{.x = axis_around("weight", extent), .y = axis_of(genes), .least_row_height = 9};
  layout.y.italic = true;
  Plot plot(headed(frame, subject.key.method + ": strongest genes",
                   fmt::format("{}; {} of {}", describe_run(subject.key), genes.size(),
                               count_of(rows.size(), "chosen gene"))),
            layout);
  draw_bars(plot, weights, method_colour(position_of(evidence.methods(), subject.key.method).value_or(0)));
  plot.rule_at_x(0, kRule);
  return {std::move(plot).finish(), data};
}

Subjects offer_volcanoes(const Evidence& evidence) {
  Subjects subjects;
  for (const MarkerRow& row : evidence.results.markers) {
    if (!subjects.empty() && subjects.back().label_key() == row.key) continue;
    const Names& classes = evidence.classes(row.key.cohort);
    subjects.push_back(
        {.key = {.method = row.key.method, .cohort = row.key.cohort},
         .automatic = row.key.label != kRejectedLabel && (classes.size() != 2 || row.key.label == classes[1]),
         .label = row.key.label});
  }
  return pick(subjects, order_by(subjects.size(), [&](uint32_t i) { return !subjects[i].automatic; }));
}

Chart draw_volcano(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const auto rows = rows_that(evidence.results.markers,
                              [&](const MarkerRow& row) { return row.key == subject.label_key(); });
  Numbers changes;
  Numbers strengths;
  CsvWriter data;
  data.row("gene", "fold_change", "p_adjusted", "marker");
  for (const MarkerRow* row : rows) {
    data.row(row->gene, changes.emplace_back(row->fold_change), row->p_adjusted,
             std::isnan(row->rank) ? "no" : "yes");
    strengths.push_back(minus_log(row->p_adjusted));
  }
  const double reach = 1.2 * std::max(-quantile(changes, 0), quantile(changes, 1));
  const Colour colour =
      subject.label == kRejectedLabel ? kFaintInk : evidence.colour_of(subject.key.cohort, subject.label);
  Plot plot(
      headed(frame, "Genes of " + describe_cells(subject), subject.key.cohort + ", against all other cells"),
      {.x = axis_around("log2 fold change", {-reach, reach}),
       .y = axis_around("−log10 adjusted p", {0, 1.1 * std::max(2.0, quantile(strengths, 1))}),
       .legend = {{{"marker", Swatch::dot, filled(colour)}, {"other", Swatch::dot, filled(kNeutral)}}},
       .aspect = 0.75});
  plot.rule_at_y(minus_log(0.05));
  std::vector<Dot> dots;
  std::vector<Point> places;
  for (size_t k = 0; k < rows.size(); ++k)
    dots.push_back({places.emplace_back(plot.at(changes[k], strengths[k])),
                    std::isnan(rows[k]->rank) ? kNeutral : colour});
  plot.canvas().dots(dots, std::clamp(dot_radius(dots.size(), plot), 0.8, 1.3));
  // The rows are in order of fold change.
  const Indices sure = indices_where(rows.size(), [&](size_t k) { return rows[k]->p_adjusted < 0.05; });
  for (size_t k = 0; k < sure.size(); ++k) {
    if (changes[sure[k]] > 0 ? k < kNamedEachWay : k + kNamedEachWay >= sure.size())
      plot.label(places[sure[k]], rows[sure[k]]->gene, {.size = 6, .italic = true}, places);
  }
  return {std::move(plot).finish(), data};
}

bool is_enriched(const EnrichmentRow& row) {
  return row.rank <= kMostPathways && row.effect > 0 && row.p < 1;
}

Subjects offer_enrichments(const Evidence& evidence) {
  Subjects subjects;
  for (const EnrichmentRow* row : rows_that(evidence.results.enrichments, is_enriched))
    add_once(subjects, {.key = {.method = row->key.method, .cohort = row->key.cohort},
                        .output = row->test,
                        .label = row->key.label,
                        .collection = row->collection});
  return subjects;
}

// Without the word that they all begin with, such as REACTOME.
Names plain_set_names(Names names) {
  const std::string prefix = names[0].substr(0, names[0].find('_') + 1);
  const bool shared = names.size() > 1 && std::ranges::all_of(names, [&](const std::string& name) {
                        return name.starts_with(prefix) && name != prefix;
                      });
  for (std::string& name : names) {
    name.erase(0, shared ? prefix.size() : 0);
    std::ranges::replace(name, '_', ' ');
  }
  return names;
}

Chart draw_enrichment(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  Names sets;
  Numbers strengths;
  PlotLayout layout;
  CsvWriter data;
  data.row("set", "p_adjusted", "effect", "found", "size");
  const bool ranked = subject.output == "gsea";
  for (const EnrichmentRow* row : rows_that(evidence.results.enrichments, is_enriched)) {
    if (row->key != subject.label_key() || row->collection != subject.collection ||
        row->test != subject.output)
      continue;
    data.row(sets.emplace_back(row->set), row->p_adjusted, row->effect, row->found, row->size);
    strengths.push_back(ranked ? row->effect : minus_log(row->p_adjusted));
    layout.notes.push_back(ranked ? describe_p(row->p_adjusted)
                                  : fmt::format("{}/{}", row->found, row->size));
  }
  layout.x = axis_from_zero(ranked ? "normalised enrichment score" : "−log10 adjusted p", strengths);
  layout.y = axis_of(plain_set_names(sets));
  Plot plot(headed(frame, "Pathways of " + describe_cells(subject),
                   fmt::format("{}; {}", subject.key.cohort, subject.collection)),
            layout);
  draw_bars(plot, strengths, evidence.colour_of(subject.key.cohort, subject.label));
  if (!ranked) plot.rule_at_x(minus_log(0.05), {.stroke = kInk, .dash = 2});
  return {std::move(plot).finish(), data};
}

}  // namespace

ChartKinds gene_charts() {
  return {
      {"weights", "The genes with the largest weights in the first replicate's fit.", offer_weights,
       draw_weights},
      {"volcano", "Each point is a tested gene. P counts cells as independent, and the dashed line is 0.05.",
       offer_volcanoes, draw_volcano},
      {"enrichment",
       "The ten surest sets. Beside each is the number of its genes that are markers or, for GSEA, its "
       "adjusted p.",
       offer_enrichments, draw_enrichment}};
}

}  // namespace phenoproof
