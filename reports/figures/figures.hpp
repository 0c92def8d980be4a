#pragma once

#include "harness/io/setting.hpp"
#include "reports/figures/chart.hpp"

namespace phenoproof {

struct Figure {
  /// Of its files, without an ending.
  std::string name;
  std::string caption;
  std::string svg;
  double millimetres;
  /// For each CSV, its name without an ending, and its text.
  std::vector<std::pair<std::string, std::string>> tables;
  /// The study arranged it.
  bool arranged = false;
  /// Empty if it is of several methods, or of none.
  std::string method = {};
};

const ChartKinds& chart_kinds();

/// Checks a study's `figures` against the rest of it, as far as can be done without results.
void check_figures(const Setting& study);

/// The figures that the study arranges, then those that its results call for. A panel with nothing to draw
/// says so, and adds a warning.
std::vector<Figure> draw_figures(const Evidence& evidence, const Setting& study, Names& warnings);

}  // namespace phenoproof
