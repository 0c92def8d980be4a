#pragma once

#include <fmt/format.h>

#include "harness/io/csv_writer.hpp"
#include "reports/drawing/plot.hpp"
#include "reports/figures/evidence.hpp"
#include "reports/figures/wording.hpp"

namespace phenoproof {

/// What one chart is of. A part that does not apply to its kind is empty.
struct Subject {
  RunKey key;
  /// The report shows it unasked.
  bool automatic = true;
  std::string output = {};
  std::string label = {};
  /// A gene or score; for an embedding, also `outcome`, `label` or `score`.
  std::string feature = {};
  std::string collection = {};
  /// For a chart of several methods, the only ones to show.
  Names methods = {};
  std::string endpoint = {};

  LabelKey label_key() const { return {key.method, key.cohort, label}; }
  bool shows(const std::string& method) const { return methods.empty() || position_of(methods, method); }
  bool operator==(const Subject&) const = default;
};

using Subjects = std::vector<Subject>;

struct Chart {
  Canvas canvas;
  /// The numbers that it shows.
  CsvWriter data;
};

struct ChartKind {
  std::string name;
  /// How to read it.
  std::string caption;
  /// All that the results let it be drawn of, the likeliest first.
  Subjects (*offer)(const Evidence&);
  Chart (*draw)(const Evidence&, const Subject&, const Frame&);
};

using ChartKinds = std::vector<ChartKind>;

// Each is defined in the file of its name.
ChartKinds performance_charts();
ChartKinds score_charts();
ChartKinds survival_charts();
ChartKinds fit_charts();
ChartKinds cell_charts();
ChartKinds perturbation_charts();
ChartKinds gene_charts();
ChartKinds expression_charts();

/// The frame with this heading, unless it has a title already.
inline Frame headed(Frame frame, std::string title, std::string subtitle) {
  if (frame.title.empty()) frame.title = std::move(title);
  frame.subtitle = std::move(subtitle);
  return frame;
}

inline Paint filled(Colour colour) { return {.fill = colour}; }
inline Paint tinted(Colour colour) {
  return {.fill = blend(colour, kPaper, 0.75), .stroke = colour, .width = 0.6};
}

/// The whole range of a headline metric.
inline Axis headline_axis(const std::string& metric, const std::string& output) {
  return {name_metric(metric) + (output.empty() ? "" : " for " + output),
          metric == "spearman" ? -1.08 : -0.04, metric == "spearman" ? 1.08 : 1.04};
}

/// What a score is of: "score", or "score for A".
inline std::string score_title(const std::string& output) {
  return output.empty() ? "score" : "score for " + output;
}

}  // namespace phenoproof
