#include <cmath>

#include "reports/drawing/marks.hpp"
#include "reports/figures/chart.hpp"

namespace phenoproof {

// The scores of samples against their outcomes.

namespace {

// The defined headlines of outcomes that have classes, or that have none.
std::vector<const MetricRow*> typical_runs(const Evidence& evidence, const std::string& metric) {
  std::vector<const MetricRow*> rows;
  for (const MetricSeries* series : evidence.headlines()) {
    if (series->first().metric == metric && !std::isnan(series->median().value))
      rows.push_back(&series->median());
  }
  return rows;
}

// A few splits go side by side in one chart.
Subjects offer_boxes(const Evidence& evidence) {
  constexpr size_t most_boxes = 8;
  Subjects together;
  Subjects alone;
  std::map<std::pair<std::string, std::string>, size_t> boxes;
  const std::vector<const MetricRow*> runs = typical_runs(evidence, "auc");
  for (const MetricRow* row : runs)
    boxes[{row->key.method, row->output}] += evidence.classes(row->key.cohort).size();
  for (const MetricRow* row : runs) {
    const std::vector<ScoredSample> samples = evidence.samples(row->key, row->output);
    if (std::ranges::all_of(samples, [](const ScoredSample& sample) { return sample.label.empty(); }))
      continue;
    const bool fits = boxes[{row->key.method, row->output}] <= most_boxes;
    add_once(together, {{.method = row->key.method}, fits, row->output});
    alone.push_back({row->key, !fits, row->output});
  }
  append(together, alone);
  return together;
}

std::string describe_test(const Evidence& evidence, const MetricRow& run) {
  const double p =
      evidence.metric(run.key, run.key.split == kCrossValidated ? "permutation_p" : "wilcoxon_p", run.output)
          .value;
  return std::isnan(p) ? "" : describe_p(p);
}

Chart draw_boxes(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  std::vector<const MetricRow*> runs = typical_runs(evidence, "auc");
  std::erase_if(runs, [&](const MetricRow* row) {
    return row->key.method != subject.key.method || row->output != subject.output ||
           (!subject.key.split.empty() && row->key != subject.key);
  });
  PlotLayout layout;
  Names names;
  std::vector<Numbers> groups;
  Numbers all;
  CsvWriter data;
  data.row("cohort", "split", "sample", "class", "score");
  for (const MetricRow* run : runs) {
    const auto first = static_cast<double>(names.size());
    const std::vector<ScoredSample> samples = evidence.samples(run->key, run->output);
    for (const std::string& label : evidence.classes(run->key.cohort)) {
      Numbers& scores = groups.emplace_back();
      for (const ScoredSample* sample :
           rows_that(samples, [&](const ScoredSample& own) { return own.label == label; })) {
        scores.push_back(sample->score);
        data.row(run->key.cohort, run->key.split, sample->name, label, sample->score);
      }
      append(all, scores);
      names.push_back(label);
    }
    layout.bands.push_back({first - 0.4, static_cast<double>(names.size()) - 0.6,
                            runs.size() > 1 ? describe_split(run->key) : "", kGuide,
                            describe_test(evidence, *run)});
  }
  layout.x = axis_of(names);
  layout.y = axis_around("sample " + score_title(subject.output), all);
  layout.most_width = 55 * static_cast<double>(names.size());
  layout.aspect = names.size() <= 2 ? 1.1 : 0.6;
  Plot plot(headed(frame, subject.key.method + ": scores by true class",
                   runs.size() > 1 ? "" : describe_cohort_split(runs[0]->key)),
            layout);
  plot.rule_at_y(evidence.cutoff(runs[0]->key));
  for (size_t k = 0; k < groups.size(); ++k) {
    const Colour colour = evidence.colour_of(runs[0]->key.cohort, names[k]);
    draw_box_plot(plot, static_cast<double>(k), groups[k], 0.3, tinted(colour));
    draw_strip(plot, static_cast<double>(k), groups[k], 0.2, blend(colour, kInk, 0.25));
  }
  return {std::move(plot).finish(), data};
}

Subjects offer_agreements(const Evidence& evidence) {
  Subjects subjects;
  for (const MetricRow* row : typical_runs(evidence, "spearman")) {
    if (evidence.metrics().find(row->key, "nmae") == nullptr) subjects.push_back({row->key});
  }
  for (const MetricRow& row : evidence.results.metrics) {
    if (row.metric == "nmae" && !row.output.empty() && row.key.replicate == 0 &&
        row.key.perturbation == kUnperturbed)
      subjects.push_back({row.key, false, row.output});
  }
  return subjects;
}

// The scores at each rank of an ordered outcome.
Canvas draw_by_rank(const Names& ranks, const Numbers& measured, const Numbers& predicted,
                    const Frame& frame) {
  Plot plot(frame, {.x = axis_of(ranks, "measured"), .y = axis_around("score", predicted)});
  for (size_t k = 0; k < ranks.size(); ++k) {
    const auto x = static_cast<double>(k);
    const Numbers own =
        pick(predicted,
             indices_where(measured.size(), [&](size_t i) { return std::round(measured[i]) == x + 1; }));
    draw_box_plot(plot, x, own, 0.3, tinted(kAccent));
    draw_strip(plot, x, own, 0.2, kAccent);
  }
  return std::move(plot).finish();
}

Chart draw_agreement(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  Numbers measured;
  Numbers predicted;
  CsvWriter data;
  data.row("sample", "measured", "predicted");
  for (const ScoredSample& sample : evidence.samples(subject.key, subject.output)) {
    if (std::isnan(sample.value)) continue;
    data.row(sample.name, measured.emplace_back(sample.value), predicted.emplace_back(sample.score));
  }
  // Only scores on the outcome's own scale have an error.
  const bool of_feature = !subject.output.empty();
  const bool same_scale =
      of_feature || !std::isnan(evidence.metric(subject.key, "mean_absolute_error").value);
  Numbers both = measured;
  append(both, predicted);
  const std::string subtitle = fmt::format(
      "{}; {} {}", describe_cohort_split(subject.key), of_feature ? subject.output + ", Pearson" : "Spearman",
      describe_estimate(evidence.metric(subject.key, of_feature ? "pearson" : "spearman", subject.output)));
  const Frame room = headed(frame, subject.key.method + ": predicted against measured", subtitle);
  if (const Names& ranks = evidence.results.cohorts.at(subject.key.cohort).ranks; !ranks.empty())
    return {draw_by_rank(ranks, measured, predicted, room), data};
  Plot plot(room, {.x = axis_around("measured", same_scale ? both : measured),
                   .y = axis_around(same_scale ? "predicted" : "score", same_scale ? both : predicted),
                   .aspect = 1,
                   .most_width = 150});
  if (same_scale)
    plot.canvas().line({plot.at(plot.x().low, plot.x().low), plot.at(plot.x().high, plot.x().high)},
                       kGuideLine);
  std::vector<Dot> dots;
  for (size_t i = 0; i < measured.size(); ++i) dots.push_back({plot.at(measured[i], predicted[i]), kAccent});
  plot.canvas().dots(dots, dot_radius(dots.size(), plot));
  return {std::move(plot).finish(), data};
}

Subjects offer_states(const Evidence& evidence) {
  Subjects subjects;
  for (const MetricRow* row : typical_runs(evidence, "spearman")) {
    // The samples themselves are drawn, unless it is their cells that are judged.
    if (!evidence.results.cohorts.at(row->key.cohort).ranks.empty())
      subjects.push_back(
          {row->key, static_cast<double>(row->n) > evidence.metric(row->key, "samples_scored").value});
  }
  return subjects;
}

Chart draw_states(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const Names& ranks = evidence.results.cohorts.at(subject.key.cohort).ranks;
  Numbers quartiles;
  CsvWriter data;
  data.row("state", "lower_quartile", "median", "upper_quartile");
  for (const std::string& rank : ranks) {
    data.add(rank);
    for (const std::string metric : {"lower_quartile", "median_score", "upper_quartile"})
      data.add(quartiles.emplace_back(evidence.metric(subject.key, metric, rank).value));
    data.end_row();
  }
  Plot plot(headed(frame, subject.key.method + ": scores by state",
                   fmt::format("{}; Spearman {}", describe_cohort_split(subject.key),
                               describe_estimate(evidence.metric(subject.key, "spearman")))),
            {.x = axis_of(ranks), .y = axis_around("score", quartiles)});
  for (size_t k = 0; k < ranks.size(); ++k) {
    const auto x = static_cast<double>(k);
    if (std::isnan(quartiles[3 * k])) continue;
    plot.canvas().box(plot.between(x - 0.3, quartiles[3 * k], x + 0.3, quartiles[3 * k + 2]),
                      tinted(kAccent));
    plot.canvas().line({plot.at(x - 0.3, quartiles[3 * k + 1]), plot.at(x + 0.3, quartiles[3 * k + 1])},
                       {.stroke = kAccent, .width = 1.2});
  }
  return {std::move(plot).finish(), data};
}

Subjects offer_features(const Evidence& evidence) {
  Subjects subjects;
  for (const MetricRow* row : typical_runs(evidence, "spearman")) {
    if (evidence.metrics().find(row->key, "nmae") != nullptr) subjects.push_back({row->key});
  }
  return subjects;
}

Chart draw_features(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  constexpr size_t most_shown = 25;
  auto rows = rows_that(evidence.results.metrics, [&](const MetricRow& row) {
    return row.metric == "pearson" && row.key == subject.key && !row.output.empty() && !std::isnan(row.value);
  });
  rows = pick(rows, order_by(rows.size(), [&](uint32_t i) { return -rows[i]->value; }));
  const size_t count = rows.size();
  const size_t shown = std::min(count, most_shown);
  // Evenly spaced by rank: the best of thousands would look good by chance alone.
  Indices ranks;
  for (size_t k = 0; k < shown; ++k)
    ranks.push_back(static_cast<uint32_t>(k * (count - 1) / std::max<size_t>(shown - 1, 1)));
  rows = pick(rows, ranks);
  PlotLayout layout{.x = {"Pearson correlation", -1.08, 1.08}, .least_row_height = 11};
  Names names;
  CsvWriter data;
  data.row("feature", "pearson", "ci_low", "ci_high");
  for (const MetricRow* row : rows) {
    data.row(names.emplace_back(row->output), row->value, row->ci_low, row->ci_high);
    layout.notes.push_back(describe_value("", row->value));
  }
  layout.y = axis_of(names);
  Plot plot(
      headed(frame, subject.key.method + ": each feature",
             describe_cohort_split(subject.key) +
                 (shown < count ? fmt::format("; {} of {}, evenly by rank", shown, fmt::group_digits(count))
                                : "")),
      layout);
  plot.rule_at_x(0);
  for (size_t k = 0; k < shown; ++k)
    draw_estimate(plot, static_cast<double>(k), rows[k]->value, rows[k]->ci_low, rows[k]->ci_high, kAccent);
  return {std::move(plot).finish(), data};
}

}  // namespace

ChartKinds score_charts() {
  return {{"boxes",
           "Each point is a sample, and the dashed line is the cutoff. P is the rank-sum test's or, "
           "cross-validated, the permutation test's.",
           offer_boxes, draw_boxes},
          {"agreement", "Each point is a sample of the median replicate.", offer_agreements, draw_agreement},
          {"states", "The median and quartiles of the scores at each rank of the outcome.", offer_states,
           draw_states},
          {"features", "How each feature of the profile follows its prediction, with its 95% interval.",
           offer_features, draw_features}};
}

}  // namespace phenoproof
