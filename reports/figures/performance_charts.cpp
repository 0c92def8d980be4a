#include <fmt/ranges.h>
#include <cmath>

#include "reports/drawing/marks.hpp"
#include "reports/figures/chart.hpp"

namespace phenoproof {

// How well methods predict: forests, ROC curves, permutation nulls and confusion matrices.

namespace {

constexpr Paint kHollow{.fill = kPaper, .stroke = kFaintInk, .width = 0.6};

bool is_of_split(const MetricRow& row, const Subject& subject) {
  return row.key.cohort == subject.key.cohort && row.key.split == subject.key.split &&
         row.output == subject.output && subject.shows(row.key.method);
}

bool has_held_out(const Evidence& evidence) {
  return std::ranges::any_of(evidence.headlines(),
                             [](const MetricSeries* series) { return series->first().key.split != kTrain; });
}

// The held-out ones come first.
Subjects held_out_first(Subjects subjects) {
  return pick(subjects,
              order_by(subjects.size(), [&](uint32_t i) { return subjects[i].key.split == kTrain; }));
}

Subjects offer_forests(const Evidence& evidence) {
  Subjects subjects;
  for (const MetricSeries* series : evidence.headlines()) {
    const MetricRow& row = series->first();
    add_once(subjects, {{.cohort = row.key.cohort, .split = row.key.split},
                        row.key.split != kTrain || !has_held_out(evidence),
                        row.output});
  }
  return held_out_first(subjects);
}

Chart draw_forest(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  std::vector<const MetricRow*> rows;
  Numbers trained;
  PlotLayout layout{.least_row_height = 11};
  Names methods;
  for (const MetricSeries* series : evidence.headlines()) {
    if (!is_of_split(series->first(), subject)) continue;
    const MetricRow& row = *rows.emplace_back(&series->median());
    methods.push_back(row.key.method);
    layout.notes.push_back(std::isnan(row.value) ? row.status : describe_estimate(row));
    trained.push_back(subject.key.split == kTrain ? kMissing : evidence.training_figure(row).value);
  }
  const std::string metric = rows.empty() ? "auc" : rows[0]->metric;
  layout.x = headline_axis(metric, subject.output);
  layout.y = axis_of(methods);
  if (subject.key.split != kTrain)
    layout.legend = {{{"held out", Swatch::dot, filled(kInk)}, {"training", Swatch::dot, kHollow}}};
  Plot plot(headed(frame, describe_cohort_split(subject.key), "median replicate, with its 95% interval"),
            layout);
  plot.rule_at_x(chance_level(metric));
  CsvWriter data;
  data.row("method", metric, "ci_low", "ci_high", "training", "status");
  for (size_t k = 0; k < rows.size(); ++k) {
    const auto y = static_cast<double>(k);
    if (!std::isnan(trained[k])) plot.canvas().circle(plot.at(trained[k], y), 2.3, kHollow);
    draw_estimate(plot, y, rows[k]->value, rows[k]->ci_low, rows[k]->ci_high,
                  method_colour(*position_of(evidence.methods(), methods[k])));
    data.row(methods[k], rows[k]->value, rows[k]->ci_low, rows[k]->ci_high, trained[k], rows[k]->status);
  }
  return {std::move(plot).finish(), data};
}

Subjects offer_rocs(const Evidence& evidence) {
  Subjects subjects;
  const bool held_out = has_held_out(evidence);
  for (const RocRow& row : evidence.results.rocs)
    add_once(subjects, {{.cohort = row.key.cohort, .split = row.key.split},
                        row.key.split != kTrain || !held_out,
                        row.output});
  return held_out_first(subjects);
}

Chart draw_roc(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const bool pooled = subject.key.split == kCrossValidated;
  PlotLayout layout{.x = {"1 − specificity", -0.02, 1.02},
                    .y = {"sensitivity", -0.02, 1.02},
                    .aspect = 1,
                    .most_width = 150};
  std::vector<std::vector<const RocRow*>> curves;
  for (size_t k = 0; k < evidence.methods().size(); ++k) {
    const std::string& method = evidence.methods()[k];
    const auto corners = rows_that(evidence.results.rocs, [&](const RocRow& row) {
      return row.key.method == method && is_of_split({.key = row.key, .output = row.output}, subject);
    });
    if (corners.empty()) continue;
    curves.push_back(corners);
    const double auc = evidence.metric(corners[0]->key, pooled ? "auc_pooled" : "auc", subject.output).value;
    const size_t round = k / kMethodColours;
    layout.legend.entries.push_back({fmt::format("{} ({:.2f})", method, auc),
                                     Swatch::line,
                                     {.stroke = method_colour(k),
                                      .width = 1,
                                      .dash = round == 0 ? 0 : 3 / static_cast<double>(round * round)}});
  }
  Plot plot(headed(frame, describe_cohort_split(subject.key),
                   fmt::format("ROC curves{}, with the AUC{}",
                               subject.output.empty() ? "" : " for " + subject.output,
                               pooled ? " of the pooled folds" : "")),
            layout);
  plot.canvas().line({plot.at(0, 0), plot.at(1, 1)}, kGuideLine);
  CsvWriter data;
  data.row("method", "false_positive_rate", "true_positive_rate");
  for (size_t k = curves.size(); k-- > 0;) {
    std::vector<Point> points;
    for (const RocRow* corner : curves[k]) {
      points.push_back(plot.at(corner->false_positive_rate, corner->true_positive_rate));
      data.row(corner->key.method, corner->false_positive_rate, corner->true_positive_rate);
    }
    plot.canvas().line(points, layout.legend.entries[k].paint);
  }
  return {std::move(plot).finish(), data};
}

Subjects offer_nulls(const Evidence& evidence) {
  Subjects subjects;
  for (const NullRow& row : evidence.results.nulls) {
    if (row.key.replicate == 0) subjects.push_back({row.key, true, row.output});
  }
  return held_out_first(subjects);
}

Chart draw_null(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  constexpr size_t bins = 20;
  const std::string metric = evidence.headline_of(subject.key);
  const double low = metric == "spearman" ? -1 : 0;
  const double step = (1 - low) / bins;
  CsvWriter data;
  data.row("outcomes", metric);
  Numbers counts(bins);
  for (const NullRow* row : rows_that(evidence.results.nulls, [&](const NullRow& own) {
         return own.key.with_replicate(0) == subject.key && own.output == subject.output;
       })) {
    ++counts[static_cast<size_t>(std::clamp((row->value - low) / step + 1e-9, 0.0, bins - 1.0))];
    data.row("shuffled", row->value);
  }
  const MetricSeries* const series = evidence.metrics().find(subject.key, metric, subject.output);
  const MetricRow observed = series != nullptr ? series->median() : MetricRow{};
  data.row("true", observed.value);
  const Paint mark{.stroke = method_colour(position_of(evidence.methods(), subject.key.method).value_or(0)),
                   .width = 1.3};
  PlotLayout layout{
      .x = headline_axis(metric, subject.output), .y = axis_from_zero("refits", counts), .aspect = 0.5};
  layout.y.whole_numbers = true;
  layout.legend.entries = {{"shuffled outcomes", Swatch::box, filled(kNeutral)}};
  if (!std::isnan(observed.value)) {
    layout.legend.entries.push_back(
        {fmt::format("true: {}, {}", figure_number(observed.value, 2),
                     describe_p(evidence.metric(observed.key, "permutation_p", subject.output).value)),
         Swatch::line, mark});
  }
  Plot plot(headed(frame, subject.key.method + " against chance", describe_cohort_split(subject.key)),
            layout);
  for (size_t k = 0; k < bins; ++k) {
    const double left = low + step * static_cast<double>(k);
    if (counts[k] > 0) plot.canvas().box(plot.between(left, 0, left + step, counts[k]), {kNeutral, kPaper});
  }
  plot.rule_at_x(observed.value, mark);
  return {std::move(plot).finish(), data};
}

Subjects offer_optimism(const Evidence& evidence) {
  Subjects subjects;
  for (const NullRow& row : evidence.results.nulls) {
    if (row.key.replicate == 0 && row.key.split == kTrain &&
        evidence.metrics().find(row.key.with_split(kCrossValidated), evidence.headline_of(row.key),
                                row.output) != nullptr)
      add_once(subjects, {{.cohort = row.key.cohort}, true, row.output});
  }
  return subjects;
}

// One row of the chart: a figure with its interval, or the middle 95% of the shuffled draws.
MetricRow optimism_row(const Evidence& evidence, const RunKey& key, const std::string& output,
                       bool shuffled) {
  const MetricSeries* const series = evidence.metrics().find(key, evidence.headline_of(key), output);
  if (!shuffled) return series != nullptr ? series->median() : MetricRow{};
  Numbers draws;
  for (const NullRow& row : evidence.results.nulls) {
    if (row.key.method == key.method && row.key.with_replicate(0) == key && row.output == output)
      draws.push_back(row.value);
  }
  return {.value = mean(draws), .ci_low = quantile(draws, 0.025), .ci_high = quantile(draws, 0.975)};
}

Chart draw_optimism(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const Names kinds{"apparent", "apparent, shuffled", "nested", "nested, shuffled"};
  std::vector<MetricRow> rows;
  Names labels;
  std::string metric = "auc";
  PlotLayout layout{.least_row_height = 11};
  CsvWriter data;
  data.row("method", "figure", "value", "low", "high");
  for (const std::string& method : evidence.methods()) {
    const RunKey trained{method, kUnperturbed, kBaseline, 0, subject.key.cohort, kTrain};
    if (!subject.shows(method) ||
        evidence.metrics().find(trained.with_split(kCrossValidated), "null_mean", subject.output) == nullptr)
      continue;
    metric = evidence.headline_of(trained);
    for (size_t k = 0; k < kinds.size(); ++k) {
      MetricRow& row = rows.emplace_back(optimism_row(
          evidence, trained.with_split(k < 2 ? kTrain : kCrossValidated), subject.output, k % 2 == 1));
      row.key.method = method;
      labels.push_back(k == 0 ? fmt::format("{}: {}", method, kinds[k]) : kinds[k]);
      layout.notes.push_back(describe_value("", row.value));
      data.row(method, kinds[k], row.value, row.ci_low, row.ci_high);
    }
  }
  layout.x = headline_axis(metric, subject.output);
  layout.y = axis_of(labels);
  Plot plot(headed(frame, "Apparent, nested and shuffled", subject.key.cohort), layout);
  plot.rule_at_x(chance_level(metric));
  for (size_t k = 0; k < rows.size(); ++k)
    draw_estimate(plot, static_cast<double>(k), rows[k].value, rows[k].ci_low, rows[k].ci_high,
                  k % 2 == 1 ? kGuide : method_colour(*position_of(evidence.methods(), rows[k].key.method)));
  return {std::move(plot).finish(), data};
}

Subjects offer_confusions(const Evidence& evidence) {
  Subjects subjects;
  const bool held_out = has_held_out(evidence);
  for (const ConfusionRow& row : evidence.results.confusions)
    add_once(subjects, {row.key, row.key.split != kTrain || !held_out});
  return held_out_first(subjects);
}

Chart draw_confusion(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  Names truths = evidence.classes(subject.key.cohort);
  append(truths, evidence.results.cohorts.at(subject.key.cohort).ranks);
  Names calls = truths;
  std::map<std::pair<size_t, size_t>, double> counts;
  std::map<size_t, double> totals;
  CsvWriter data;
  data.row("truth", "call", "n");
  for (const ConfusionRow* row : rows_that(evidence.results.confusions,
                                           [&](const ConfusionRow& own) { return own.key == subject.key; })) {
    const size_t truth = add_once(truths, row->truth);
    totals[truth] += counts[{truth, add_once(calls, row->call.empty() ? "(tie)" : row->call)}] =
        static_cast<double>(row->n);
    data.row(row->truth, row->call, row->n);
  }
  const Ramp ramp = amount_ramp(0, 1);
  const double side = std::clamp(110 / static_cast<double>(calls.size()), 14.0, 42.0);
  Plot plot(headed(frame, subject.key.method + ": calls",
                   fmt::format("{}; accuracy {:.2f}", describe_cohort_split(subject.key),
                               evidence.metric(subject.key, "accuracy").value)),
            {.x = axis_of(calls, "called"),
             .y = axis_of(truths, "true class"),
             .legend = {.bar = ColourBar{"share of the class", ramp}},
             .most_width = 1.3 * side * static_cast<double>(calls.size()),
             .least_row_height = side,
             .has_lines = false});
  for (size_t truth = 0; truth < truths.size(); ++truth) {
    for (size_t call = 0; call < calls.size(); ++call)
      draw_tile(plot, call, truth, ramp.at(counts[{truth, call}] / totals[truth]),
                figure_number(counts[{truth, call}], 0));
  }
  return {std::move(plot).finish(), data};
}

}  // namespace

ChartKinds performance_charts() {
  return {
      {"forest", "Each method's figure on one split, beside its training figure. The dashed line is chance.",
       offer_forests, draw_forest},
      {"roc", "The ROC curve of each method's median replicate.", offer_rocs, draw_roc},
      {"permutations",
       "What the whole pipeline reaches on outcomes shuffled between patients, and on the true ones.",
       offer_nulls, draw_null},
      {"optimism",
       "Apparent figures are of the training samples; nested ones repeat every step inside each fold. Grey "
       "is the mean and the middle 95% on shuffled outcomes.",
       offer_optimism, draw_optimism},
      {"confusion", "The median replicate's calls against the true classes.", offer_confusions,
       draw_confusion}};
}

}  // namespace phenoproof
