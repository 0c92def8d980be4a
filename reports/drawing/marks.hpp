#pragma once

#include "reports/drawing/plot.hpp"

namespace phenoproof {

// Marks that several figures share. Places and widths are in the axes' units.

/// The quartiles, with whiskers to the furthest values within 1.5 times their distance.
void draw_box_plot(Plot& plot, double x, const Numbers& values, double half_width, const Paint& paint);

/// Each value as a point, spread sideways in a fixed pattern.
void draw_strip(Plot& plot, double x, const Numbers& values, double half_width, Colour colour);

/// The outline of the values' density, cut at the least and the greatest, as (value, height) pairs. Empty if
/// they are all equal.
std::vector<Point> density_outline(const Numbers& values, const Axis& axis);

/// A cell of a grid of categories, with its text in whichever ink shows.
Box draw_tile(Plot& plot, size_t column, size_t row, Colour colour, const std::string& text);

/// The density on both sides of `x`, at one width for any number of values.
void draw_violin_shape(Plot& plot, double x, const Numbers& values, const Paint& paint);

/// A point with its interval, in a row of categories. Any of them may be NaN.
void draw_estimate(Plot& plot, double y, double value, double low, double high, Colour colour);

/// From zero, one in each row of categories.
void draw_bars(Plot& plot, const Numbers& values, Colour colour);

/// Smaller the more there are.
double dot_radius(size_t count, const Plot& plot);

}  // namespace phenoproof
