#pragma once

#include "reports/drawing/axis.hpp"
#include "reports/drawing/legend.hpp"

namespace phenoproof {

/// The room that a plot is given, and its heading.
struct Frame {
  double width = 0;
  /// Of the area within the axes; 0 lets the plot choose.
  double height = 0;
  std::string title = {};
  std::string subtitle = {};
  /// Of a panel.
  std::string letter = {};
};

/// A heading over a stretch of the x axis.
struct Band {
  double from;
  double to;
  std::string label;
  Colour colour = kGuide;
  /// A line of its own beneath the label.
  std::string detail = {};
};

struct PlotLayout {
  Axis x = {};
  /// Its categories run from the top down.
  Axis y = {};
  Legend legend = {};
  std::vector<Band> bands = {};
  /// To the right of each of y's categories.
  Names notes = {};
  /// The area's height over its width, where y is numbers.
  double aspect = 0.62;
  /// The most that the area's width may be.
  double most_width = 1e9;
  double least_row_height = 10;
  bool has_lines = true;
};

/// Lays out a heading, a legend and two axes so that no label is clipped or meets another, and leaves an area
/// for marks.
class Plot {
 public:
  Plot(const Frame& frame, PlotLayout layout);

  Point at(double x, double y) const;
  Box between(double x1, double y1, double x2, double y2) const {
    return Box::between(at(x1, y1), at(x2, y2));
  }
  const Box& area() const { return area_; }
  const Axis& x() const { return layout_.x; }
  const Axis& y() const { return layout_.y; }
  Ticks x_ticks() const;
  Canvas& canvas() { return canvas_; }

  /// Across the whole area, if the value is on its axis.
  void rule_at_x(double x, const Paint& paint = kGuideLine);
  void rule_at_y(double y, const Paint& paint = kGuideLine);
  /// Writes beside a point, within the area and clear of earlier labels and of `avoided`. With no such place
  /// it writes nothing.
  void label(Point point, const std::string& text, const Font& font, const std::vector<Point>& avoided = {});

  /// With the axes drawn over the marks.
  Canvas finish() &&;

 private:
  double add_heading(const Frame& frame);
  double add_bands(double top);
  double add_x_labels();
  void add_y_labels(const std::vector<Names>& rows, const Ticks& ticks);

  PlotLayout layout_;
  Canvas canvas_;
  Box area_;
  /// Of y's categories, each as high as its name needs.
  Numbers row_edges_{0};
  std::vector<Box> labelled_;
};

}  // namespace phenoproof
