#include <cmath>

#include "reports/drawing/marks.hpp"
#include "reports/figures/chart.hpp"

namespace phenoproof {

// What perturbations do to a method's cells and figures.

namespace {

// One metric of a method on a cohort and split, for each level that has it, in the order of the study.
std::vector<const MetricSeries*> across_levels(const Evidence& evidence, const RunKey& key,
                                               const std::string& metric, const std::string& output) {
  return rows_that(evidence.metrics().all(), [&](const MetricSeries& series) {
    const MetricRow& row = series.first();
    return row.metric == metric && row.output == output && row.endpoint.empty() &&
           row.key.method == key.method && row.key.cohort == key.cohort && row.key.split == key.split &&
           (key.perturbation.empty() || row.key.perturbation == key.perturbation ||
            row.key.level == kBaseline);
  });
}

bool is_perturbed(const RunKey& key) { return key.perturbation != kUnperturbed && key.perturbation != kSeed; }

// The whole of each method's split, then each of its perturbations alone.
Subjects offer_by_level(const Evidence& evidence, bool (*has_figure)(const MetricRow&),
                        bool (*is_shown)(const Evidence&, const RunKey&)) {
  Subjects whole;
  Subjects parts;
  for (const MetricSeries& series : evidence.metrics().all()) {
    const MetricRow& row = series.first();
    if (!has_figure(row) || !is_perturbed(row.key) || series.values().empty()) continue;
    const std::string output = is_headline(row.metric) ? row.output : "";
    add_once(
        whole,
        {{row.key.method, "", "", 0, row.key.cohort, row.key.split}, is_shown(evidence, row.key), output});
    add_once(parts,
             {{row.key.method, row.key.perturbation, "", 0, row.key.cohort, row.key.split}, false, output});
  }
  std::ranges::stable_partition(whole, [](const Subject& subject) { return subject.automatic; });
  append(whole, parts);
  return whole;
}

Subjects offer_levels(const Evidence& evidence) {
  const auto is_last_resort = [](const Evidence& all, const RunKey& key) {
    return key.split != kTrain || std::ranges::none_of(all.headlines(), [&](const MetricSeries* series) {
             return series->first().key.method == key.method && series->first().key.split != kTrain;
           });
  };
  return offer_by_level(
      evidence, [](const MetricRow& row) { return is_headline(row.metric) && row.endpoint.empty(); },
      is_last_resort);
}

Chart draw_levels(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const std::string metric = evidence.headline_of(subject.key.unperturbed());
  const std::vector<const MetricSeries*> levels =
      across_levels(evidence, subject.key, metric, subject.output);
  PlotLayout layout{.x = headline_axis(metric, subject.output),
                    .legend = {{{"unperturbed seeds", Swatch::box, filled(kShade)}}}};
  Names names;
  for (const MetricSeries* series : levels) {
    names.push_back(describe_level(series->first().key));
    layout.notes.push_back(std::isnan(series->median().value) ? series->median().status
                                                              : figure_number(series->median().value, 2));
  }
  layout.y = axis_of(names);
  Plot plot(
      headed(frame, subject.key.method + " under each perturbation", describe_cohort_split(subject.key)),
      layout);
  if (const Numbers seeds = levels[0]->values(); !seeds.empty()) {
    const Box band = plot.between(quantile(seeds, 0), plot.y().low, quantile(seeds, 1), plot.y().high);
    plot.canvas().box({band.left - 1, band.top, band.right + 1, band.bottom}, filled(kShade));
  }
  plot.rule_at_x(chance_level(metric));
  const Colour colour = method_colour(*position_of(evidence.methods(), subject.key.method));
  CsvWriter data;
  data.row("perturbation", "level", "replicate", metric, "ci_low", "ci_high");
  for (size_t k = 0; k < levels.size(); ++k) {
    const Numbers values = levels[k]->values();
    draw_estimate(plot, static_cast<double>(k), levels[k]->median().value, quantile(values, 0),
                  quantile(values, 1), colour);
    for (const MetricRow* row : levels[k]->replicates)
      data.row(row->key.perturbation, row->key.level, row->key.replicate, row->value, row->ci_low,
               row->ci_high);
  }
  return {std::move(plot).finish(), data};
}

Subjects offer_sweeps(const Evidence& evidence) {
  Subjects subjects = offer_by_level(
      evidence, [](const MetricRow& row) { return row.metric == "cells_kept"; },
      [](const Evidence&, const RunKey&) { return false; });
  std::erase_if(subjects, [](const Subject& subject) { return subject.key.perturbation.empty(); });
  for (Subject& subject : subjects)
    subject.automatic =
        subject.key.split == kTrain && across_levels(evidence, subject.key, "kept_fraction", "").size() > 2;
  return subjects;
}

Chart draw_sweep(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const Names labels = evidence.labels(subject.key.cohort);
  const std::vector<const MetricSeries*> levels = across_levels(evidence, subject.key, "kept_fraction", "");
  // By label, level and replicate.
  std::vector counts(labels.size(), std::vector<Numbers>(levels.size()));
  Names names;
  Numbers all;
  CsvWriter data;
  data.row("level", "replicate", "label", "cells");
  for (size_t level = 0; level < levels.size(); ++level) {
    const RunKey& key = levels[level]->first().key;
    names.push_back(is_perturbed(key) ? key.level : "unperturbed");
    for (const MetricRow* run : levels[level]->replicates) {
      auto left = static_cast<double>(run->n);
      for (size_t k = 0; k < labels.size(); ++k) {
        const double count =
            k + 1 < labels.size() ? evidence.metric(run->key, "cells_kept", labels[k]).value : left;
        left -= counts[k][level].emplace_back(all.emplace_back(count));
        data.row(key.level, run->key.replicate, labels[k], count);
      }
    }
  }
  all.push_back(0);
  PlotLayout layout{.x = axis_of(names, subject.key.perturbation), .y = axis_around("cells", all)};
  layout.y.whole_numbers = true;
  for (const std::string& label : labels)
    layout.legend.entries.push_back(
        {label, Swatch::dot,
         filled(label == kRejectedLabel ? kGuide : evidence.colour_of(subject.key.cohort, label))});
  Plot plot(headed(frame, subject.key.method + ": cells of each label", describe_cohort_split(subject.key)),
            layout);
  plot.rule_at_x(0.5);
  // Levels that are named by numbers lie along a line.
  const bool ordered =
      names.size() > 3 && std::all_of(names.begin() + 1, names.end(), [](const std::string& name) {
        return name.find_first_of("0123456789") != std::string::npos;
      });
  for (size_t k = labels.size(); k-- > 0;) {
    const Colour colour = *layout.legend.entries[k].paint.fill;
    const double shift = 0.3 * ((static_cast<double>(k) + 0.5) / static_cast<double>(labels.size()) - 0.5);
    std::vector<Point> medians;
    for (size_t level = 0; level < levels.size(); ++level) {
      const double x = static_cast<double>(level) + shift;
      plot.canvas().line(
          {plot.at(x, quantile(counts[k][level], 0)), plot.at(x, quantile(counts[k][level], 1))},
          {.stroke = colour, .width = 0.7});
      plot.canvas().circle(medians.emplace_back(plot.at(x, median(counts[k][level]))), 2, filled(colour));
    }
    if (ordered) plot.canvas().line({medians.begin() + 1, medians.end()}, {.stroke = colour, .width = 0.9});
  }
  return {std::move(plot).finish(), data};
}

Subjects offer_overlaps(const Evidence& evidence) {
  return offer_by_level(
      evidence, [](const MetricRow& row) { return row.metric == "jaccard" && row.output == kRejectedLabel; },
      [](const Evidence&, const RunKey& key) { return key.split == kTrain; });
}

// Over the replicates, and that of the median one.
std::pair<Numbers, double> overlaps_of(const Evidence& evidence, const RunKey& key,
                                       const std::string& label) {
  const MetricSeries* const series = evidence.metrics().find(key, "jaccard", label);
  if (series == nullptr) return {{}, kMissing};
  return {series->values(), series->median().value};
}

// Or only the least, if there is no room for more.
std::string describe_range(const Numbers& overlaps, double width) {
  const std::string least = describe_value("jaccard", quantile(overlaps, 0));
  std::string most = describe_value("jaccard", quantile(overlaps, 1));
  if (least == most) return most;
  return text_width(least + "–" + most, {.size = 6}) + 2 < width ? least + "–" + most : "≥" + least.substr(1);
}

Chart draw_overlap(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  Names labels = evidence.labels(subject.key.cohort);
  labels.insert(labels.begin(), kInputLabel);
  std::vector<RunKey> keys;
  Names names;
  for (const MetricSeries* series : across_levels(evidence, subject.key, "jaccard", kInputLabel))
    names.push_back(describe_level(keys.emplace_back(series->first().key)));
  const bool has_seeds = keys[0].perturbation == kSeed;
  const Ramp ramp = amount_ramp(0, 1);
  Legend legend{.bar = ColourBar{"overlap", ramp}};
  const Paint outline{.stroke = Colour{0xe69f00}, .width = 1.1};
  if (has_seeds) legend.entries.push_back({"0.05 below any seed", Swatch::box, outline});
  Plot plot(headed(frame, subject.key.method + ": overlap with the unperturbed labels",
                   describe_cohort_split(subject.key)),
            {.x = axis_of(labels),
             .y = axis_of(names),
             .legend = legend,
             .most_width = 45 * static_cast<double>(labels.size()),
             .least_row_height = 11,
             .has_lines = false});
  CsvWriter data;
  data.row("perturbation", "level", "label", "median", "least", "most");
  std::vector<Box> marked;
  for (size_t column = 0; column < labels.size(); ++column) {
    double least_of_seeds = kMissing;
    for (size_t row = 0; row < keys.size(); ++row) {
      const auto [values, typical] = overlaps_of(evidence, keys[row], labels[column]);
      const bool of_seeds = row == 0 && has_seeds;
      if (of_seeds) least_of_seeds = quantile(values, 0);
      const std::string text = of_seeds ? describe_range(values, plot.between(0, 0, 1, 1).width())
                                        : describe_value("jaccard", typical);
      const Box tile = draw_tile(plot, column, row, std::isnan(typical) ? kPaper : ramp.at(typical), text);
      if (column > 0 && typical < least_of_seeds - 0.05)
        marked.push_back({tile.left + 0.8, tile.top + 0.8, tile.right - 0.8, tile.bottom - 0.8});
      data.row(keys[row].perturbation, keys[row].level, labels[column], typical, quantile(values, 0),
               quantile(values, 1));
    }
  }
  plot.canvas().boxes(marked, outline);
  if (has_seeds) plot.rule_at_y(0.5, {.stroke = kPaper, .width = 1.8});
  return {std::move(plot).finish(), data};
}

// The level of each method that changes its training labels most is shown unasked.
Subjects offer_venns(const Evidence& evidence) {
  Subjects subjects;
  std::map<std::string, std::pair<double, size_t>> worst;
  for (const OverlapRow& row : evidence.results.overlaps) {
    if (row.key.replicate != 0) continue;
    if (row.label == kInputLabel) subjects.push_back({row.key, false});
    const bool counts = row.key.split == kTrain && row.label != kInputLabel && row.label != kRejectedLabel &&
                        row.jaccard < 1 && !subjects.empty();
    if (counts && (!worst.contains(row.key.method) || row.jaccard < worst[row.key.method].first))
      worst[row.key.method] = {row.jaccard, subjects.size() - 1};
  }
  for (const auto& [method, level] : worst) subjects[level.second].automatic = true;
  return subjects;
}

Chart draw_venn(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  auto rows =
      rows_that(evidence.results.overlaps, [&](const OverlapRow& row) { return row.key == subject.key; });
  if (rows.size() > 1 && rows[0]->jaccard == 1) rows.erase(rows.begin());
  const size_t columns = std::clamp<size_t>(static_cast<size_t>((frame.width - 12) / 76), 1, rows.size());
  const size_t lines = (rows.size() + columns - 1) / columns;
  Frame room = headed(
      frame,
      fmt::format("{}: unperturbed (left) and {} (right)", subject.key.method, describe_level(subject.key)),
      describe_cohort_split(subject.key));
  room.height = 66 * static_cast<double>(lines);
  Plot plot(room, {.x = {.high = static_cast<double>(columns), .has_ticks = false},
                   .y = {.low = -static_cast<double>(lines), .high = 0, .has_ticks = false},
                   .has_lines = false});
  CsvWriter data;
  data.row("label", "only_unperturbed", "both", "only_perturbed", "jaccard");
  const double slot = plot.area().width() / static_cast<double>(columns);
  const double radius = std::min(22.0, 0.3 * slot);
  for (size_t k = 0; k < rows.size(); ++k) {
    const OverlapRow& row = *rows[k];
    const size_t line = k / columns;
    const Point centre = plot.at(static_cast<double>(k % columns) + 0.5, -0.5 - static_cast<double>(line));
    const Colour colour = position_of(evidence.classes(row.key.cohort), row.label)
                              ? evidence.colour_of(row.key.cohort, row.label)
                              : kFaintInk;
    for (const double side : {-1, 1})
      plot.canvas().circle({centre.x + side * 0.52 * radius, centre.y}, radius,
                           {.fill = colour, .stroke = colour, .opacity = 0.17});
    const std::array counts{row.n_reference - row.n_both, row.n_both, row.n_perturbed - row.n_both};
    for (size_t part = 0; part < counts.size(); ++part) {
      const std::string text = figure_number(static_cast<double>(counts[part]), 0);
      plot.canvas().text({centre.x + (static_cast<double>(part) - 1) * radius, centre.y}, text,
                         {.size = std::min(6.5, std::floor(9 * radius / text_width(text, {.size = 1})) / 10),
                          .anchor = Anchor::middle});
    }
    const Font font{.size = 6.5, .anchor = Anchor::middle};
    plot.canvas().lines({centre.x, centre.y - radius - 5}, wrap(row.label, slot - 4, font, 1), font);
    plot.canvas().text({centre.x, centre.y + radius + 5}, "overlap " + describe_value("jaccard", row.jaccard),
                       {.size = 6.5, .anchor = Anchor::middle, .colour = kFaintInk});
    data.row(row.label, counts[0], counts[1], counts[2], row.jaccard);
  }
  return {std::move(plot).finish(), data};
}

}  // namespace

ChartKinds perturbation_charts() {
  return {{"levels", "The median and range over replicates at each level. The dashed line is chance.",
           offer_levels, draw_levels},
          {"overlap",
           "Intersection over union with the unperturbed run of the same seed, as the median over "
           "replicates. The seeds' own range is the yardstick.",
           offer_overlaps, draw_overlap},
          {"sweep", "The median and range over replicates at each level.", offer_sweeps, draw_sweep},
          {"venn",
           "The first replicate's cells with each label, among those that both runs were given. The circles "
           "are not to scale.",
           offer_venns, draw_venn}};
}

}  // namespace phenoproof
