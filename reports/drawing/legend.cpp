#include "reports/drawing/legend.hpp"

#include "reports/drawing/axis.hpp"

namespace phenoproof {
namespace {

constexpr Font kLegendFont{.size = 6.5};
constexpr double kLegendRow = 10;
constexpr double kLegendGap = 7;

double swatch_width(const LegendEntry& entry) {
  return entry.swatch == Swatch::line ? 11 : std::max(6.0, 2 * entry.radius);
}

Canvas draw_entry(const LegendEntry& entry, double most_width) {
  Canvas canvas;
  const double indent = swatch_width(entry) + 2.5;
  const Names lines = wrap(entry.label, most_width - indent, kLegendFont, 2);
  canvas.width = indent + widest(lines, kLegendFont);
  canvas.height = kLegendRow + (lines.size() > 1 ? kLegendFont.line_height() : 0);
  const double middle = canvas.height / 2;
  if (entry.swatch == Swatch::dot)
    canvas.circle({swatch_width(entry) / 2, middle}, entry.radius, entry.paint);
  if (entry.swatch == Swatch::box) canvas.box({0, middle - 3, 6, middle + 3}, entry.paint);
  if (entry.swatch == Swatch::line) canvas.line({{0, middle}, {swatch_width(entry), middle}}, entry.paint);
  canvas.lines({indent, middle}, lines, kLegendFont);
  return canvas;
}

Canvas draw_bar(const ColourBar& bar, double most_width) {
  constexpr size_t steps = 16;
  constexpr double step_width = 2.25;
  const int decimals =
      static_cast<int>(std::clamp(1 - std::floor(std::log10(bar.ramp.high - bar.ramp.low)), 0.0, 6.0));
  const std::string low = figure_number(bar.ramp.low, decimals);
  const std::string high = figure_number(bar.ramp.high, decimals);
  const double fixed = text_width(low + high, kLegendFont) + steps * step_width + 8;
  const Names title = wrap(bar.title, most_width - fixed, kLegendFont, 3);
  Canvas canvas;
  canvas.height = std::max(kLegendRow, kLegendFont.line_height() * static_cast<double>(title.size()) + 2);
  const double middle = canvas.height / 2;
  canvas.lines({0, middle}, title, kLegendFont);
  double x = widest(title, kLegendFont) + 4;
  canvas.text({x, middle}, low, kLegendFont);
  x += text_width(low, kLegendFont) + 2;
  for (size_t step = 0; step < steps; ++step, x += step_width) {
    canvas.box(
        {x, middle - 2.5, x + step_width, middle + 2.5},
        {bar.ramp.at(std::lerp(bar.ramp.low, bar.ramp.high, static_cast<double>(step) / (steps - 1)))});
  }
  canvas.text({x + 2, middle}, high, kLegendFont);
  canvas.width = x + 2 + text_width(high, kLegendFont);
  return canvas;
}

}  // namespace

Canvas draw_legend(const Legend& legend, double width) {
  std::vector<Canvas> parts;
  for (const LegendEntry& entry : legend.entries) parts.push_back(draw_entry(entry, width));
  if (legend.bar) parts.push_back(draw_bar(*legend.bar, width));
  double total = -kLegendGap;
  double column = 0;
  for (const Canvas& part : parts) {
    total += part.width + kLegendGap;
    column = std::max(column, part.width);
  }
  // Several rows of like entries read best in columns.
  const bool in_columns = total > width && !legend.bar;
  Canvas canvas;
  Point next;
  for (const Canvas& part : parts) {
    const double taken = in_columns ? column : part.width;
    if (next.x > 0 && next.x + taken > width) next = {0, canvas.height};
    canvas.place(part, next);
    canvas.width = std::max(canvas.width, next.x + part.width);
    canvas.height = std::max(canvas.height, next.y + part.height);
    next.x += taken + kLegendGap;
  }
  return canvas;
}

}  // namespace phenoproof
