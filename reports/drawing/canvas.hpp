#pragma once

#include <optional>

#include "reports/drawing/lettering.hpp"

namespace phenoproof {

inline constexpr double kPointsPerMillimetre = 72 / 25.4;

/// From the top left.
struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  static Box between(Point a, Point b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x, b.x), std::max(a.y, b.y)};
  }
  double width() const { return right - left; }
  double height() const { return bottom - top; }
  Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  bool meets(const Box& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

struct Paint {
  std::optional<Colour> fill = {};
  std::optional<Colour> stroke = {};
  double width = 0.5;
  /// The length of a dash, or 0.
  double dash = 0;
  /// Of the fill.
  double opacity = 1;
};

inline constexpr Paint kRule{.stroke = kInk};
inline constexpr Paint kGuideLine{.stroke = kGuide, .dash = 2};

struct Dot {
  Point place;
  Colour colour;
};

/// The marks of an SVG. It uses no ids, scripts or links, so any number can stand in one page.
class Canvas {
 public:
  double width = 0;
  double height = 0;

  void line(const std::vector<Point>& points, const Paint& paint);
  void boxes(const std::vector<Box>& boxes, const Paint& paint);
  void box(const Box& box, const Paint& paint) { boxes({box}, paint); }
  void circle(Point centre, double radius, const Paint& paint);
  /// For thousands, at a few bytes each. They are drawn in their order only roughly.
  void dots(const std::vector<Dot>& dots, double radius);
  /// `place` is at the middle of the letters' height.
  void text(Point place, std::string_view text, const Font& font);
  /// Several lines, with `place` at the middle of them all.
  void lines(Point place, const Names& lines, const Font& font);
  void place(const Canvas& other, Point corner);

  /// `description` is for those who cannot see it.
  std::string svg(std::string_view description) const;

 private:
  std::string marks_;
};

}  // namespace phenoproof
