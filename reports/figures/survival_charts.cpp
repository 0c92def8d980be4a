#include <cmath>

#include <fmt/ranges.h>

#include "reports/drawing/marks.hpp"
#include "reports/figures/chart.hpp"
#include "reports/figures/wording.hpp"

namespace phenoproof {
namespace {

// Kaplan-Meier curves and hazard ratios.

constexpr size_t kMostCensoringMarks = 200;

template <class Row>
bool is_of_endpoint(const Row& row, const Subject& subject) {
  return row.key == subject.key && row.endpoint == subject.endpoint && row.output == subject.output;
}

std::string describe_endpoint(const Subject& subject) {
  Names parts{describe_cohort_split(subject.key), subject.endpoint, subject.output};
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, ", "));
}

Subjects offer_curves(const Evidence& evidence) {
  Subjects subjects;
  for (const SurvivalRow& row : evidence.results.survival) {
    if (subjects.empty() || !is_of_endpoint(row, subjects.back()))
      subjects.push_back({.key = row.key,
                          .automatic = !position_of(evidence.results.baselines, row.key.method),
                          .output = row.output,
                          .endpoint = row.endpoint});
  }
  return subjects;
}

void draw_steps(Plot& plot, const std::vector<const SurvivalRow*>& steps, const Paint& paint) {
  std::vector<Point> corners{plot.at(0, 1)};
  std::vector<Box> marks;
  for (const SurvivalRow* step : steps) {
    const Point place = plot.at(step->time, step->survival);
    if (step->events > 0 || step == steps.back())
      corners.insert(corners.end(), {{place.x, corners.back().y}, place});
    if (step->censored > 0) marks.push_back({place.x - 0.2, place.y - 1.5, place.x + 0.2, place.y + 1.5});
  }
  plot.canvas().line(corners, paint);
  if (marks.size() <= kMostCensoringMarks) plot.canvas().boxes(marks, {.fill = paint.stroke});
}

size_t at_risk_at(const std::vector<const SurvivalRow*>& steps, double time) {
  const auto next = std::ranges::find_if(steps, [&](const SurvivalRow* step) { return step->time >= time; });
  return next != steps.end() ? (*next)->at_risk : 0;
}

Chart draw_curves(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  constexpr double row_height = 8;
  const Names groups{"low", "high"};
  std::vector<std::vector<const SurvivalRow*>> curves(groups.size());
  Numbers times;
  CsvWriter data;
  data.row("group", "time", "at_risk", "events", "censored", "survival");
  for (const SurvivalRow* row : rows_that(
           evidence.results.survival, [&](const SurvivalRow& own) { return is_of_endpoint(own, subject); })) {
    curves[row->group == groups[0] ? 0 : 1].push_back(row);
    data.row(row->group, times.emplace_back(row->time), row->at_risk, row->events, row->censored,
             row->survival);
  }
  PlotLayout layout{.x = axis_from_zero("time", times), .y = {"share without the event", -0.02, 1.04}};
  for (size_t k = 0; k < groups.size(); ++k)
    layout.legend.entries.push_back(
        {groups[k] + " score", Swatch::line, {.stroke = class_colour(k), .width = 1}});
  const MetricSeries* const tests =
      evidence.metrics().find(subject.key, "logrank_p", subject.output, subject.endpoint);
  const double p = tests != nullptr ? tests->replicates.at(subject.key.replicate)->value : kMissing;
  Plot plot(headed(frame, subject.key.method + ": survival by score",
                   describe_endpoint(subject) + (std::isnan(p) ? "" : "; log-rank " + describe_p(p))),
            layout);
  for (size_t k = 0; k < groups.size(); ++k) draw_steps(plot, curves[k], layout.legend.entries[k].paint);

  const Numbers ticks = plot.x_ticks().values;
  Numbers places;
  for (const double time : ticks) places.push_back(plot.at(time, 0).x);
  const double left = plot.area().left;
  Canvas canvas = std::move(plot).finish();
  canvas.height -= 2;
  canvas.text({left, canvas.height + row_height / 2}, "at risk", {.size = 6, .colour = kFaintInk});
  for (size_t k = 0; k < groups.size(); ++k) {
    canvas.height += row_height;
    for (size_t t = 0; t < ticks.size(); ++t)
      canvas.text({places[t], canvas.height + row_height / 2},
                  std::to_string(at_risk_at(curves[k], ticks[t])),
                  {.size = 6, .anchor = Anchor::middle, .colour = class_colour(k)});
  }
  canvas.height += row_height + 2;
  return {canvas, data};
}

Subjects offer_hazards(const Evidence& evidence) {
  Subjects subjects;
  for (const HazardRow& row : evidence.results.hazards) {
    if (subjects.empty() || !is_of_endpoint(row, subjects.back()))
      subjects.push_back(
          {.key = row.key, .automatic = false, .output = row.output, .endpoint = row.endpoint});
    subjects.back().automatic = row.model == "adjusted" && row.key.split != kCrossValidated &&
                                !position_of(evidence.results.baselines, row.key.method);
  }
  return subjects;
}

Chart draw_hazards(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const auto rows =
      rows_that(evidence.results.hazards, [&](const HazardRow& row) { return is_of_endpoint(row, subject); });
  PlotLayout layout{.least_row_height = 11};
  Names terms;
  Numbers extent{-0.5, 0.5};
  CsvWriter data;
  data.row("model", "term", "hazard_ratio", "ci_low", "ci_high", "p");
  for (const HazardRow* row : rows) {
    const Finding& found = row->finding;
    terms.push_back(row->model == "alone" ? row->term + " (alone)" : row->term);
    layout.notes.push_back(describe_finding(found));
    for (const double value : {found.value, found.ci_low, found.ci_high})
      extent.push_back(std::isfinite(std::log2(value)) ? std::log2(value) : 0);
    data.row(row->model, row->term, found.value, found.ci_low, found.ci_high, found.p);
  }
  layout.x = axis_around("log2 hazard ratio", extent);
  layout.y = axis_of(terms);
  Plot plot(headed(frame, subject.key.method + ": hazard ratios", describe_endpoint(subject)), layout);
  plot.rule_at_x(0);
  for (size_t k = 0; k < rows.size(); ++k) {
    const auto place = [&](double ratio) {
      return std::isnan(ratio) ? ratio : std::clamp(std::log2(ratio), layout.x.low, layout.x.high);
    };
    const Finding& found = rows[k]->finding;
    draw_estimate(plot, static_cast<double>(k), place(found.value), place(found.ci_low), place(found.ci_high),
                  rows[k]->model == "alone" ? kFaintInk : kAccent);
  }
  return {std::move(plot).finish(), data};
}

}  // namespace

ChartKinds survival_charts() {
  return {{"kaplan_meier",
           "Patients whose score is above the cut, by default their cohort's median, and the rest. Ticks "
           "mark censoring.",
           offer_curves, draw_curves},
          {"hazards", "Cox regression with 95% intervals: the score alone in grey, then with the covariates.",
           offer_hazards, draw_hazards}};
}

}  // namespace phenoproof
