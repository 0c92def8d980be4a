#pragma once

#include "reports/drawing/canvas.hpp"

namespace phenoproof {

enum class Swatch { dot, box, line };

struct LegendEntry {
  std::string label;
  Swatch swatch;
  Paint paint;
  /// Of a dot.
  double radius = 2.2;
};

struct ColourBar {
  std::string title;
  Ramp ramp;
};

struct Legend {
  std::vector<LegendEntry> entries = {};
  std::optional<ColourBar> bar = {};
};

/// In as many rows as the width needs. Its height is zero if there is nothing in it.
Canvas draw_legend(const Legend& legend, double width);

}  // namespace phenoproof
