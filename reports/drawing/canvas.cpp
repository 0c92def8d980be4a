#include "reports/drawing/canvas.hpp"

#include <fmt/compile.h>
#include <algorithm>
#include <cmath>
#include <map>

#include "harness/core/indices.hpp"

namespace phenoproof {
namespace {

// Dots are drawn in this many layers, so that no colour hides another throughout.
constexpr size_t kDotLayers = 8;
constexpr double kDotStepsPerPoint = 5;

double rounded(double length) { return std::round(length * 100) / 100 + 0.0; }

std::string attributes(const Paint& paint) {
  std::string text = fmt::format(R"( fill="{}")", paint.fill ? paint.fill->hex() : "none");
  if (paint.opacity < 1) text += fmt::format(R"( fill-opacity="{}")", paint.opacity);
  if (paint.stroke)
    text += fmt::format(R"( stroke="{}" stroke-width="{}")", paint.stroke->hex(), rounded(paint.width));
  if (paint.dash > 0) text += fmt::format(R"( stroke-dasharray="{} 1.5")", paint.dash);
  return text;
}

// Each is a line of no length with round ends, reached from the one before.
std::string dot_path(const std::vector<std::pair<long, long>>& places) {
  std::string path;
  std::pair<long, long> last{0, 0};
  for (const auto& place : distinct(places)) {
    fmt::format_to(std::back_inserter(path), FMT_COMPILE("m{} {}h0"), place.first - last.first,
                   place.second - last.second);
    last = place;
  }
  return path;
}

}  // namespace

void Canvas::line(const std::vector<Point>& points, const Paint& paint) {
  std::string path;
  for (const Point& point : points)
    path += fmt::format("{}{} {}", path.empty() ? 'M' : 'L', rounded(point.x), rounded(point.y));
  if (points.size() > 1) marks_ += fmt::format("<path d=\"{}\"{}/>\n", path, attributes(paint));
}

void Canvas::boxes(const std::vector<Box>& boxes, const Paint& paint) {
  std::string path;
  for (const Box& box : boxes)
    path += fmt::format("M{0} {1}H{2}V{3}H{0}z", rounded(box.left), rounded(box.top), rounded(box.right),
                        rounded(box.bottom));
  // Smoothed edges would leave seams between boxes that touch.
  if (!boxes.empty())
    marks_ += fmt::format("<path d=\"{}\"{}{}/>\n", path, attributes(paint),
                          paint.stroke ? "" : R"( shape-rendering="crispEdges")");
}

void Canvas::circle(Point centre, double radius, const Paint& paint) {
  marks_ += fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\"{}/>\n", rounded(centre.x), rounded(centre.y),
                        rounded(radius), attributes(paint));
}

void Canvas::dots(const std::vector<Dot>& dots, double radius) {
  std::map<std::pair<size_t, uint32_t>, std::vector<std::pair<long, long>>> by_layer_and_colour;
  for (size_t i = 0; i < dots.size(); ++i) {
    by_layer_and_colour[{i * kDotLayers / dots.size(), dots[i].colour.rgb}].emplace_back(
        std::lround(dots[i].place.x * kDotStepsPerPoint), std::lround(dots[i].place.y * kDotStepsPerPoint));
  }
  marks_ +=
      fmt::format("<g transform=\"scale({})\" fill=\"none\" stroke-linecap=\"round\" stroke-width=\"{}\">\n",
                  1 / kDotStepsPerPoint, rounded(2 * radius * kDotStepsPerPoint));
  for (const auto& [key, places] : by_layer_and_colour)
    marks_ += fmt::format("<path stroke=\"{}\" d=\"{}\"/>\n", Colour{key.second}.hex(), dot_path(places));
  marks_ += "</g>\n";
}

void Canvas::text(Point place, std::string_view text, const Font& font) {
  if (text.empty()) return;
  const double drop = 0.35 * font.size;
  marks_ += font.turned ? fmt::format(R"x(<text transform="translate({} {}) rotate(-90)")x",
                                      rounded(place.x + drop), rounded(place.y))
                        : fmt::format(R"(<text x="{}" y="{}")", rounded(place.x), rounded(place.y + drop));
  if (font.size != Font{}.size) marks_ += fmt::format(R"( font-size="{}")", font.size);
  if (font.anchor != Anchor::start)
    marks_ += font.anchor == Anchor::middle ? R"( text-anchor="middle")" : R"( text-anchor="end")";
  if (font.colour != kInk) marks_ += fmt::format(R"( fill="{}")", font.colour.hex());
  if (font.bold) marks_ += R"( font-weight="bold")";
  if (font.italic) marks_ += R"( font-style="italic")";
  marks_ += fmt::format(">{}</text>\n", escape_markup(text));
}

void Canvas::lines(Point place, const Names& lines, const Font& font) {
  double& across = font.turned ? place.x : place.y;
  across -= font.line_height() * (static_cast<double>(lines.size()) - 1) / 2;
  for (const std::string& line : lines) {
    text(place, line, font);
    across += font.line_height();
  }
}

void Canvas::place(const Canvas& other, Point corner) {
  marks_ += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", rounded(corner.x), rounded(corner.y),
                        other.marks_);
}

std::string Canvas::svg(std::string_view description) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}mm" height="{1}mm" viewBox="0 0 {2} {3}" role="img" aria-label="{4}" )"
      R"(font-family="Arial, Helvetica, 'Liberation Sans', sans-serif" font-size="{5}" fill="{6}" stroke-linejoin="round" text-rendering="geometricPrecision">)"
      "\n<rect width=\"{2}\" height=\"{3}\" fill=\"#fff\"/>\n{7}</svg>\n",
      rounded(width / kPointsPerMillimetre), rounded(height / kPointsPerMillimetre), rounded(width),
      rounded(height), escape_markup(description), Font{}.size, kInk.hex(), marks_);
}

}  // namespace phenoproof
