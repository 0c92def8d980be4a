#include "reports/drawing/marks.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "harness/core/indices.hpp"
#include "harness/numerics/density.hpp"

namespace phenoproof {

void draw_box_plot(Plot& plot, double x, const Numbers& values, double half_width, const Paint& paint) {
  if (values.empty()) return;
  const double lower = quantile(values, 0.25);
  const double upper = quantile(values, 0.75);
  Numbers near = values;
  std::erase_if(near,
                [&](double value) { return std::max(value - upper, lower - value) > 1.5 * (upper - lower); });
  Canvas& canvas = plot.canvas();
  const Paint stroke{.stroke = paint.stroke, .width = paint.width};
  canvas.line({plot.at(x, std::min(lower, quantile(near, 0))), plot.at(x, lower)}, stroke);
  canvas.line({plot.at(x, upper), plot.at(x, std::max(upper, quantile(near, 1)))}, stroke);
  canvas.box(plot.between(x - half_width, lower, x + half_width, upper), paint);
  canvas.line({plot.at(x - half_width, median(values)), plot.at(x + half_width, median(values))},
              {.stroke = paint.stroke, .width = 2 * paint.width});
}

void draw_strip(Plot& plot, double x, const Numbers& values, double half_width, Colour colour) {
  std::vector<Dot> dots;
  // Steps of the golden ratio put values that are close in order far apart sideways.
  for (const double value : pick(values, order_of(values))) {
    const double side = 2 * std::fmod(0.5 + std::numbers::phi * static_cast<double>(dots.size()), 1) - 1;
    dots.push_back({plot.at(x + side * half_width, value), colour});
  }
  plot.canvas().dots(dots, values.size() > 100 ? 0.7 : 1.2);
}

std::vector<Point> density_outline(const Numbers& values, const Axis& axis) {
  // Values that crowd at one point would otherwise give a spike, and flatten all else.
  const Density density = estimate_density(values, (axis.high - axis.low) / 50);
  const double low = quantile(values, 0);
  const double high = quantile(values, 1);
  std::vector<Point> outline;
  for (size_t k = 0; k < density.places.size(); k += 2) {
    const double step = 2 * (density.places[1] - density.places[0]);
    if (density.places[k] > low - step && density.places[k] < high + step)
      outline.push_back({std::clamp(density.places[k], low, high), density.heights[k]});
  }
  return outline;
}

Box draw_tile(Plot& plot, size_t column, size_t row, Colour colour, const std::string& text) {
  const auto x = static_cast<double>(column);
  const auto y = static_cast<double>(row);
  const Box box = plot.between(x - 0.5, y - 0.5, x + 0.5, y + 0.5);
  plot.canvas().box(box, {colour, kPaper, 0.8});
  const Font font{.size = 6, .anchor = Anchor::middle, .colour = colour.is_dark() ? kPaper : kInk};
  if (text_width(text, font) < box.width() - 1) plot.canvas().text(box.centre(), text, font);
  return box;
}

void draw_violin_shape(Plot& plot, double x, const Numbers& values, const Paint& paint) {
  const std::vector<Point> outline = density_outline(values, plot.y());
  double peak = 0;
  for (const Point& point : outline) peak = std::max(peak, point.y);
  if (peak == 0) return;
  std::vector<Point> points;
  for (const Point& point : outline) points.push_back(plot.at(x - 0.42 * point.y / peak, point.x));
  for (size_t k = outline.size(); k-- > 0;)
    points.push_back({2 * plot.at(x, 0).x - points[k].x, points[k].y});
  points.push_back(points[0]);
  plot.canvas().line(points, paint);
}

void draw_estimate(Plot& plot, double y, double value, double low, double high, Colour colour) {
  if (!std::isnan(low + high))
    plot.canvas().line({plot.at(low, y), plot.at(high, y)}, {.stroke = colour, .width = 1});
  if (!std::isnan(value)) plot.canvas().circle(plot.at(value, y), 2, {colour});
}

void draw_bars(Plot& plot, const Numbers& values, Colour colour) {
  std::vector<Box> bars;
  for (const double value : values) {
    const Box line =
        plot.between(0, static_cast<double>(bars.size()), value, static_cast<double>(bars.size()));
    bars.push_back({line.left, line.top - 3.3, line.right, line.bottom + 3.3});
  }
  plot.canvas().boxes(bars, {colour});
}

double dot_radius(size_t count, const Plot& plot) {
  return std::clamp(
      0.25 * std::sqrt(plot.area().width() * plot.area().height() / static_cast<double>(count + 1)), 0.35,
      1.6);
}

}  // namespace phenoproof
