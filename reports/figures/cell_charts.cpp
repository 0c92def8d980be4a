#include <cmath>

#include "harness/core/random.hpp"
#include "reports/drawing/marks.hpp"
#include "reports/figures/chart.hpp"

namespace phenoproof {

// The labels and scores of cells: on an embedding, by sample, and as densities.

namespace {

const std::string kByOutcome = "outcome";
const std::string kByLabel = "label";
const std::string kByScore = "score";
constexpr size_t kMostFeaturesShown = 6;

// "2 cells" would read as a count.
std::string describe_class(const std::string& label, std::string_view members) {
  return fmt::format("{}{} {}", parse_number(label) ? "class " : "", label, members);
}

bool keeps_any(const CellRows& run) {
  return std::ranges::any_of(run.labels, [](int16_t label) { return label >= 0; });
}

Subjects offer_embeddings(const Evidence& evidence) {
  Subjects subjects;
  for (const auto& [cohort, facts] : evidence.results.cohorts) {
    const std::span<const EmbeddingRow> cells = evidence.embedding(cohort);
    if (std::ranges::any_of(cells, [](const EmbeddingRow& row) { return !row.outcome.empty(); }))
      subjects.push_back({.key = {.cohort = cohort}, .feature = kByOutcome});
  }
  const auto place = [&](uint32_t i) { return evidence.embedding(subjects[i].key.cohort).data(); };
  subjects = pick(subjects, order_by(subjects.size(), place));
  for (const CellRows& run : evidence.results.cells) {
    if (evidence.embedding(run.key.cohort).empty()) continue;
    const bool usual = run.key.perturbation == kUnperturbed;
    if (!run.labels.empty()) subjects.push_back({.key = run.key, .automatic = usual, .feature = kByLabel});
    if (!run.scores.empty())
      subjects.push_back({.key = run.key,
                          .automatic = usual && run.key.split == kTrain &&
                                       (run.labels.empty() || evidence.classes(run.key.cohort).empty()),
                          .feature = kByScore});
  }
  std::vector<std::pair<std::string, std::string>> features;
  for (const ProfileRow& row : evidence.results.profiles) {
    const size_t known = features.size();
    if (!evidence.embedding(row.key.cohort).empty() &&
        add_once(features, {row.key.cohort, row.feature}) == known)
      subjects.push_back({.key = {.cohort = row.key.cohort},
                          .automatic = row.kind != "marker" && known < kMostFeaturesShown,
                          .feature = row.feature});
  }
  return subjects;
}

// For each embedded cell, a label or a value. Those with neither are drawn faintly.
struct Colouring {
  std::string title;
  Names labels = {};
  Numbers values = {};
};

Colouring colouring_of(const Evidence& evidence, const Subject& subject) {
  const std::string& cohort = subject.key.cohort;
  if (const CellRows* run = evidence.cells(subject.key)) {
    Colouring colouring{fmt::format("{}: {}s of the cells", subject.key.method, subject.feature)};
    for (const uint32_t cell : evidence.embedded_in(*run)) {
      subject.feature == kByLabel
          ? colouring.labels.push_back(cell == kAbsent ? "" : run->label(cell))
          : colouring.values.push_back(cell == kAbsent ? kMissing : run->scores[cell]);
    }
    return colouring;
  }
  if (subject.feature != kByOutcome)
    return {subject.feature, {}, evidence.embedded_values(cohort, subject.feature)};
  Colouring colouring{"Outcomes of the cells"};
  for (const EmbeddingRow& row : evidence.embedding(cohort)) {
    evidence.classes(cohort).empty()
        ? colouring.values.push_back(parse_number(row.outcome).value_or(kMissing))
        : colouring.labels.push_back(row.outcome);
  }
  return colouring;
}

Legend legend_of(const Evidence& evidence, const Subject& subject, const Colouring& colouring) {
  const std::string& cohort = subject.key.cohort;
  Legend legend;
  if (colouring.labels.empty()) {
    const double low = quantile(colouring.values, 0.01);
    const double high = quantile(colouring.values, quantile(colouring.values, 0.99) > low ? 0.99 : 1);
    const bool probability = subject.feature == kByScore && evidence.cutoff(subject.key) == 0.5;
    legend.bar = {
        subject.key.method.empty() && subject.feature != kByOutcome ? "level" : subject.feature,
        probability ? class_ramp(0, 1) : amount_ramp(std::isnan(low) ? 0 : low, std::isnan(high) ? 1 : high)};
    return legend;
  }
  for (const std::string& label : evidence.labels(cohort)) {
    const auto count = static_cast<size_t>(std::ranges::count(colouring.labels, label));
    if (subject.feature == kByLabel || count > 0)
      legend.entries.push_back({fmt::format("{} ({})", label, fmt::group_digits(count)), Swatch::dot,
                                filled(evidence.colour_of(cohort, label))});
  }
  return legend;
}

std::string describe_embedded(const Evidence& evidence, const Subject& subject) {
  const std::string& cohort = subject.key.cohort;
  std::string text = subject.key.method.empty() ? cohort : describe_run(subject.key);
  const size_t shown = evidence.embedding(cohort).size();
  const auto larger = rows_that(evidence.results.cells, [&](const CellRows& run) {
    return run.key.cohort == cohort && run.key.perturbation == kUnperturbed && run.rows.size() > shown;
  });
  if (!larger.empty())
    text += fmt::format("; {} of {}", fmt::group_digits(shown), count_of(larger[0]->rows.size(), "cell"));
  return text;
}

Chart draw_embedding(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const std::string& cohort = subject.key.cohort;
  const std::span<const EmbeddingRow> cells = evidence.embedding(cohort);
  const Colouring colouring = colouring_of(evidence, subject);
  Numbers xs;
  Numbers ys;
  for (const EmbeddingRow& cell : cells) {
    xs.push_back(cell.x);
    ys.push_back(cell.y);
  }
  const std::string& name = evidence.results.cohorts.at(cohort).embedding;
  PlotLayout layout{.x = axis_around(name + " 1", xs),
                    .y = axis_around(name + " 2", ys),
                    .legend = legend_of(evidence, subject, colouring),
                    .aspect = 0.85};
  layout.x.has_ticks = layout.y.has_ticks = false;
  Plot plot(headed(frame, colouring.title, describe_embedded(evidence, subject)), layout);
  // Grey cells go beneath the others, which are in no order.
  std::array<std::vector<Dot>, 2> layers;
  for (const uint32_t i : Random(hash_of("drawing order")).permutation(cells.size())) {
    Colour colour = kShade;
    if (colouring.labels.empty() ? !std::isnan(colouring.values[i]) : !colouring.labels[i].empty())
      colour = layout.legend.bar ? layout.legend.bar->ramp.at(colouring.values[i])
                                 : evidence.colour_of(cohort, colouring.labels[i]);
    layers[colour == kShade || colour == kNeutral || colour == amount_ramp(0, 1).at(0) ? 0 : 1].push_back(
        {plot.at(xs[i], ys[i]), colour});
  }
  for (const std::vector<Dot>& dots : layers) plot.canvas().dots(dots, dot_radius(cells.size(), plot));
  CsvWriter data;
  data.row("cell", "x", "y", colouring.labels.empty() ? "value" : "label");
  for (size_t i = 0; i < cells.size(); ++i) {
    data.add(cells[i].cell).add(cells[i].x).add(cells[i].y);
    colouring.labels.empty() ? data.row(static_cast<float>(colouring.values[i]))
                             : data.row(colouring.labels[i]);
  }
  return {std::move(plot).finish(), data};
}

Subjects offer_shares(const Evidence& evidence) {
  Subjects subjects;
  for (const CellRows& run : evidence.results.cells) {
    if (keeps_any(run) && !evidence.classes(run.key.cohort).empty())
      subjects.push_back({run.key, run.key.perturbation == kUnperturbed});
  }
  return subjects;
}

std::string describe_calls(const Evidence& evidence, const RunKey& key) {
  std::string text = describe_run(key);
  for (const auto& [metric, name] : {std::pair("auc", "; AUC"), std::pair("accuracy", ", accuracy")}) {
    if (const double value = evidence.metric(key, metric).value; !std::isnan(value))
      text += fmt::format("{} {:.2f}", name, value);
  }
  const double p = evidence.metric(key, "wilcoxon_p").value;
  return std::isnan(p) ? text : text + ", " + describe_p(p);
}

Chart draw_shares(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const CellRows& run = *evidence.cells(subject.key);
  const Names& classes = evidence.classes(run.key.cohort);
  const Names labels = evidence.labels(run.key.cohort);
  std::map<std::string_view, Numbers> counts;
  for (size_t i = 0; i < run.rows.size(); ++i)
    ++counts.try_emplace(run.sample(i), labels.size())
          .first->second[position_of(labels, run.label(i)).value_or(classes.size())];
  std::vector<ScoredSample> samples = evidence.samples(run.key, classes.size() > 2 ? classes.back() : "");
  samples = pick(samples, order_by(samples.size(), [&](uint32_t i) {
                   return std::pair(position_of(classes, samples[i].label).value_or(classes.size()),
                                    samples[i].score);
                 }));
  PlotLayout layout{.y = {"share of kept cells", 0, 1}, .aspect = 0.45};
  Names names;
  for (const ScoredSample& sample : samples) {
    const auto x = static_cast<double>(names.size());
    const std::string band = sample.label.empty() ? "" : describe_class(sample.label, "samples");
    if (layout.bands.empty() || layout.bands.back().label != band)
      layout.bands.push_back({x - 0.5, 0, band, evidence.colour_of(run.key.cohort, sample.label)});
    layout.bands.back().to = x + 0.5;
    names.push_back(sample.name);
  }
  layout.x = axis_of(names, count_of(names.size(), "sample"));
  for (const std::string& label : classes)
    layout.legend.entries.push_back(
        {describe_class(label, "cells"), Swatch::box, filled(evidence.colour_of(run.key.cohort, label))});
  if (evidence.metric(run.key, "samples_all_rejected").value > 0)
    layout.legend.entries.push_back({"none kept", Swatch::box, filled(kNeutral)});
  Plot plot(headed(frame, run.key.method + ": labels in each sample", describe_calls(evidence, run.key)),
            layout);
  CsvWriter data;
  data.row("sample", "class", "label", "cells");
  std::vector<std::vector<Box>> bars(labels.size());
  const double half = samples.size() > 80 ? 0.5 : 0.42;
  for (size_t k = 0; k < samples.size(); ++k) {
    const Numbers& own = counts.try_emplace(samples[k].name, labels.size()).first->second;
    const double kept = std::accumulate(own.begin(), own.end() - 1, 0.0);
    double base = 0;
    for (size_t label = labels.size(); label-- > 0;) {
      const double share =
          label == classes.size() ? static_cast<double>(kept == 0) : own[label] / std::max(kept, 1.0);
      if (share > 0)
        bars[label].push_back(
            plot.between(static_cast<double>(k) - half, base, static_cast<double>(k) + half, base + share));
      base += share;
      data.row(samples[k].name, samples[k].label, labels[label], own[label]);
    }
  }
  for (size_t label = 0; label < labels.size(); ++label)
    plot.canvas().boxes(bars[label], filled(evidence.colour_of(run.key.cohort, labels[label])));
  if (classes.size() == 2) plot.rule_at_y(0.5, {.stroke = kInk, .dash = 2});
  return {std::move(plot).finish(), data};
}

Subjects offer_densities(const Evidence& evidence) {
  Subjects subjects;
  for (const CellRows& run : evidence.results.cells) {
    if (!run.scores.empty() && evidence.classes(run.key.cohort).size() == 2 &&
        std::ranges::min(run.scores) < std::ranges::max(run.scores))
      subjects.push_back({run.key, run.key.perturbation == kUnperturbed &&
                                       (run.key.split != kTrain ||
                                        evidence.cells(run.key.with_split(kCrossValidated)) == nullptr)});
  }
  return subjects;
}

Chart draw_density(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const CellRows& run = *evidence.cells(subject.key);
  const Names labels = evidence.labels(run.key.cohort);
  Indices group_of_sample;
  for (const std::string& sample : run.cohort->samples.levels())
    group_of_sample.push_back(static_cast<uint32_t>(
        position_of(labels, evidence.class_of(run.key.cohort, sample)).value_or(labels.size() - 1)));
  std::vector<Numbers> groups(labels.size());
  for (size_t i = 0; i < run.rows.size(); ++i)
    groups[group_of_sample[run.cohort->samples.codes()[run.rows[i]]]].push_back(run.scores[i]);
  std::vector<std::vector<Point>> outlines;
  const auto [least, most] = std::ranges::minmax_element(run.scores);
  const Axis axis = axis_around("cell score", {*least, *most});
  Numbers heights;
  Legend legend;
  CsvWriter data;
  data.row("class", "score", "density");
  for (size_t k = 0; k < groups.size(); ++k) {
    if (groups[k].empty()) continue;
    const std::string name =
        k + 1 < labels.size() ? describe_class(labels[k], "samples") : "samples of no one class";
    const Colour colour = evidence.colour_of(run.key.cohort, labels[k]);
    legend.entries.push_back(
        {name, Swatch::box, {.fill = colour, .stroke = colour, .width = 0.8, .opacity = 0.25}});
    for (const Point& point : outlines.emplace_back(density_outline(groups[k], axis)))
      data.row(name, static_cast<float>(point.x), static_cast<float>(heights.emplace_back(point.y)));
  }
  Plot plot(headed(frame, run.key.method + ": scores of the cells", describe_run(run.key)),
            {.x = axis, .y = axis_from_zero("density", heights), .legend = legend, .aspect = 0.5});
  for (size_t k = 0; k < outlines.size(); ++k) {
    if (outlines[k].empty()) continue;
    std::vector<Point> points{plot.at(outlines[k].front().x, 0)};
    for (const Point& point : outlines[k]) points.push_back(plot.at(point.x, point.y));
    points.push_back(plot.at(outlines[k].back().x, 0));
    plot.canvas().line(points, legend.entries[k].paint);
  }
  const double trough = evidence.metric(run.key, "trough").value;
  plot.rule_at_x(std::isnan(trough) ? evidence.cutoff(run.key) : trough, {.stroke = kInk, .dash = 2});
  return {std::move(plot).finish(), data};
}

}  // namespace

ChartKinds cell_charts() {
  return {
      {"embedding", "Each point is a cell, of at most 20,000. Labels and scores are the first replicate's.",
       offer_embeddings, draw_embedding},
      {"shares",
       "Each bar is a sample of the first replicate, grouped by its true class. Rejected cells are left out.",
       offer_shares, draw_shares},
      {"density",
       "The first replicate's cell scores by their samples' true class. The dashed line is a cutoff.",
       offer_densities, draw_density}};
}

}  // namespace phenoproof
