#include <cmath>

#include "reports/figures/chart.hpp"
#include "reports/figures/wording.hpp"

namespace phenoproof {
namespace {

// The paths along which a fit chose its genes.

constexpr size_t kMostLines = 60;

struct PathKind {
  std::string table;
  std::string title;
  std::string x;
  std::string measure;
  std::string y;
};

const std::array<PathKind, 3> kPathKinds{
    {{"elimination", "backward elimination", "genes left", "auc", "AUC on the training samples"},
     {"cross_validation", "choice of the penalty", "log10 penalty", "loss", "cross-validated loss"},
     {"coefficients", "coefficient paths", "log10 penalty", "weight", "coefficient"}}};

template <size_t Kind>
Subjects offer_paths(const Evidence& evidence) {
  Subjects subjects;
  for (const DetailRow& row : evidence.results.details) {
    if (row.table == kPathKinds[Kind].table)
      add_once(subjects, {{.method = row.method, .cohort = row.cohort}});
  }
  return subjects;
}

template <size_t Kind>
Chart draw_path(const Evidence& evidence, const Subject& subject, const Frame& frame) {
  const PathKind& kind = kPathKinds[Kind];
  Names items;
  std::vector<std::vector<const DetailRow*>> lines;
  std::vector<const DetailRow*> limits;
  Numbers xs;
  Numbers ys;
  double chosen = kMissing;
  CsvWriter data;
  data.row("item", "at", "measure", "value");
  for (const DetailRow* row : rows_that(evidence.results.details, [&](const DetailRow& own) {
         return own.method == subject.key.method && own.table == kind.table;
       })) {
    if (row->measure == "chosen") chosen = row->at;
    const bool is_limit = row->measure == "low" || row->measure == "high";
    if (row->measure != kind.measure && !is_limit) continue;
    const size_t line = add_once(items, kind.table == "coefficients" ? row->item : "");
    if (line >= kMostLines) continue;
    lines.resize(std::max(lines.size(), line + 1));
    (is_limit ? limits : lines[line]).push_back(row);
    data.row(row->item, xs.emplace_back(row->at), row->measure, ys.emplace_back(row->value));
  }
  Plot plot(headed(frame, fmt::format("{}: {}", subject.key.method, kind.title),
                   subject.key.cohort + (items.size() > kMostLines ? fmt::format("; the first {} of {} genes",
                                                                                 kMostLines, items.size())
                                                                   : "")),
            {.x = axis_around(kind.x, xs), .y = axis_around(kind.y, ys)});
  for (size_t k = 0; k + 1 < limits.size(); k += 2)
    plot.canvas().line(
        {plot.at(limits[k]->at, limits[k]->value), plot.at(limits[k + 1]->at, limits[k + 1]->value)},
        {.stroke = kNeutral});
  for (size_t k = 0; k < lines.size(); ++k) {
    std::vector<Point> points;
    for (const DetailRow* row : lines[k]) points.push_back(plot.at(row->at, row->value));
    plot.canvas().line(points, {.stroke = lines.size() > 1 ? method_colour(k) : kAccent,
                                .width = lines.size() > 1 ? 0.5 : 1});
  }
  plot.rule_at_x(chosen);
  return {std::move(plot).finish(), data};
}

}  // namespace

ChartKinds fit_charts() {
  return {
      {"elimination",
       "The best AUC after each gene is dropped. It is what the search maximised, so it says nothing of new "
       "patients. The dashed line is the chosen size.",
       offer_paths<0>, draw_path<0>},
      {"penalty",
       "The loss on the fit's inner folds, with its standard error. The dashed line is the chosen penalty.",
       offer_paths<1>, draw_path<1>},
      {"coefficients", "Each line is a gene. The dashed line is the chosen penalty.", offer_paths<2>,
       draw_path<2>}};
}

}  // namespace phenoproof
