#include "reports/drawing/plot.hpp"
#include "harness/core/indices.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace phenoproof {
namespace {

constexpr double kMargin = 3;
constexpr double kTickLength = 2;
constexpr double kLabelGap = 4;
constexpr Font kTickFont{.size = 6.5, .anchor = Anchor::middle};
constexpr double kLongestTurnedLabel = 72;

double height_of(const Names& lines, const Font& font) {
  return font.line_height() * static_cast<double>(lines.size());
}

Font category_font(const Axis& axis, Anchor anchor) {
  return {.size = kTickFont.size, .anchor = anchor, .italic = axis.italic};
}

bool words_fit(const Names& labels, double width, const Font& font) {
  return std::ranges::all_of(labels, [&](const std::string& label) {
    return widest(split_words(label, " _-/+"), font) +
                   (label.find_first_of("_-/+") == std::string::npos ? 0 : font.size / 2) <=
               width &&
           wrap(label, width, font, 4).size() < 4;
  });
}

}  // namespace

Plot::Plot(const Frame& frame, PlotLayout layout) : layout_(std::move(layout)) {
  canvas_.width = frame.width;
  const Axis& y = layout_.y;
  const Font row_font = category_font(y, Anchor::end);
  // The marks matter more than the notes that repeat them.
  if (widest(layout_.notes, kTickFont) > 0.38 * frame.width) layout_.notes.clear();
  const double note_room = layout_.notes.empty() ? 0 : widest(layout_.notes, kTickFont) + kLabelGap;
  std::vector<Names> rows;
  double label_room = 0;

  for (const std::string& name : y.categories) {
    rows.push_back(wrap(name, 0.52 * (frame.width - note_room), row_font, 3));
    label_room = std::max(label_room, widest(rows.back(), row_font));
    row_edges_.push_back(row_edges_.back() +
                         std::max(layout_.least_row_height, height_of(rows.back(), row_font) + 3));
  }
  const double rough_height =
      frame.height > 0 ? frame.height : layout_.aspect * std::min(frame.width - 40, layout_.most_width);
  const Ticks ticks = round_ticks(y, std::clamp<size_t>(static_cast<size_t>(rough_height / 12), 3, 6));
  const Font title_font{.anchor = Anchor::middle, .turned = true};
  const Names y_title = wrap(y.title, rough_height, title_font, 2);
  area_.left = kMargin + height_of(y_title, title_font) +
               std::max(label_room, widest(ticks.labels, kTickFont)) + kLabelGap +
               (y_title.empty() || (!y.has_ticks && rows.empty()) ? 0 : 3);
  area_.right = std::min(frame.width - kMargin - std::max(note_room, 5.0), area_.left + layout_.most_width);

  double top = add_heading(frame);
  Canvas legend = draw_legend(layout_.legend, frame.width - 2 * kMargin);
  canvas_.place(legend, {std::min(area_.left, frame.width - kMargin - legend.width), top});
  area_.top = add_bands(top + legend.height) + 4;
  const double natural = rows.empty() ? layout_.aspect * area_.width() : row_edges_.back();
  area_.bottom = area_.top + std::max({frame.height > 0 ? frame.height : natural, rows.empty() ? 0 : natural,
                                       widest(y_title, title_font)});

  canvas_.lines({kMargin + height_of(y_title, title_font) / 2, area_.centre().y}, y_title, title_font);
  add_y_labels(rows, ticks);
  top = add_x_labels();
  const Font x_font{.anchor = Anchor::middle};
  const Names x_title = wrap(layout_.x.title, frame.width - 2 * kMargin, x_font, 2);
  canvas_.lines({std::clamp(area_.centre().x, widest(x_title, x_font) / 2,
                            frame.width - kMargin - widest(x_title, x_font) / 2),
                 top + 1.5 + height_of(x_title, x_font) / 2},
                x_title, x_font);
  canvas_.height = top + 1.5 + height_of(x_title, x_font) + kMargin;
}

double Plot::add_heading(const Frame& frame) {
  const Font letter_font{.size = 9, .bold = true};
  const Names letter = wrap(frame.letter, frame.width / 4, letter_font, 1);
  canvas_.lines({kMargin, kMargin + 4.2}, letter, letter_font);
  const double left = kMargin + (letter.empty() ? 0 : widest(letter, letter_font) + kLabelGap);
  double top = kMargin;
  for (const auto& [text, font] : {std::pair(frame.title, Font{.size = 7.5, .bold = true}),
                                   std::pair(frame.subtitle, Font{.size = 6.5, .colour = kFaintInk})}) {
    const Names lines = wrap(text, frame.width - left - kMargin, font, 3);
    canvas_.lines({left, top + height_of(lines, font) / 2}, lines, font);
    top += height_of(lines, font);
  }
  return std::max(top, kMargin + height_of(letter, letter_font)) + 2;
}

double Plot::add_bands(double top) {
  std::vector<Names> labels;
  double height = 0;
  for (const Band& band : layout_.bands) {
    const double room = at(band.to, 0).x - at(band.from, 0).x - 2;
    labels.push_back(room < 2 * kTickFont.size ? Names{}
                                               : wrap(band.label, room, kTickFont,
                                                      words_fit({band.label}, room, kTickFont) ? 3 : 1));
    if (room >= 2 * kTickFont.size) append(labels.back(), wrap(band.detail, room, kTickFont, 2));
    height = std::max(height, height_of(labels.back(), kTickFont));
  }
  for (size_t k = 0; k < labels.size(); ++k) {
    const Band& band = layout_.bands[k];
    canvas_.lines(
        {at((band.from + band.to) / 2, 0).x, top + 1 + height - height_of(labels[k], kTickFont) / 2},
        labels[k], kTickFont);
    canvas_.line({{at(band.from, 0).x + 0.5, top + height + 3}, {at(band.to, 0).x - 0.5, top + height + 3}},
                 {.stroke = band.colour, .width = band.colour == kGuide ? 0.5 : 2});
  }
  return labels.empty() ? top : top + height + 2;
}

void Plot::add_y_labels(const std::vector<Names>& rows, const Ticks& ticks) {
  const Font font = category_font(layout_.y, Anchor::end);
  for (size_t k = 0; k < rows.size(); ++k) {
    const double y = at(0, static_cast<double>(k)).y;
    canvas_.lines({area_.left - kLabelGap, y}, rows[k], font);
    if (k < layout_.notes.size())
      canvas_.text({area_.right + kLabelGap, y}, layout_.notes[k], {.size = font.size});
  }
  for (size_t k = 0; k < ticks.values.size(); ++k) {
    const double y = at(0, ticks.values[k]).y;
    canvas_.line({{area_.left - kTickLength, y}, {area_.left, y}}, kRule);
    canvas_.text({area_.left - kLabelGap, y}, ticks.labels[k], font);
  }
}

// Categories stand upright if their words fit, are turned if not, and go unnamed if they are too many even
// for that.
Ticks Plot::x_ticks() const {
  Ticks ticks = round_ticks(layout_.x, 7);
  for (size_t most = 6;
       most > 0 && ticks.values.size() > 1 &&
       at(ticks.values[1], 0).x - at(ticks.values[0], 0).x < widest(ticks.labels, kTickFont) + 5;
       --most)
    ticks = round_ticks(layout_.x, most);
  return ticks;
}

double Plot::add_x_labels() {
  const Axis& x = layout_.x;
  const double top = area_.bottom + kLabelGap;
  const Ticks ticks = x_ticks();
  for (size_t k = 0; k < ticks.values.size(); ++k) {
    const double place = at(ticks.values[k], 0).x;
    canvas_.line({{place, area_.bottom}, {place, area_.bottom + kTickLength}}, kRule);
    canvas_.text({std::min(place, canvas_.width - 1 - text_width(ticks.labels[k], kTickFont) / 2), top + 3},
                 ticks.labels[k], kTickFont);
  }
  const double slot = area_.width() / (x.high - x.low);
  Font font = category_font(x, Anchor::middle);
  font.turned = !words_fit(x.categories, slot - 2, font);
  if (font.turned) {
    font.anchor = Anchor::end;
    font.size = std::min(font.size, std::floor(2 * slot / 1.15) / 2);
  }
  double depth = ticks.values.empty() ? -2 : kTickFont.line_height();
  for (size_t k = 0; k < x.categories.size() && font.size >= 5; ++k) {
    const Names lines = font.turned ? wrap(x.categories[k], kLongestTurnedLabel, font,
                                           slot > 2 * font.line_height() + 1 ? 2 : 1)
                                    : wrap(x.categories[k], slot - 2, font, 3);
    canvas_.lines({at(static_cast<double>(k), 0).x, top - 1 + (font.turned ? 0 : height_of(lines, font) / 2)},
                  lines, font);
    depth = std::max(depth, font.turned ? widest(lines, font) : height_of(lines, font));
  }
  return top + depth;
}

Point Plot::at(double x, double y) const {
  double down = 1 - layout_.y.share(y);
  if (row_edges_.size() > 1) {
    const double row = std::clamp(std::floor(y + 0.5), 0.0, static_cast<double>(row_edges_.size() - 2));
    down = std::lerp(row_edges_[static_cast<size_t>(row)], row_edges_[static_cast<size_t>(row) + 1],
                     y + 0.5 - row) /
           row_edges_.back();
  }
  return {std::lerp(area_.left, area_.right, layout_.x.share(x)), std::lerp(area_.top, area_.bottom, down)};
}

void Plot::rule_at_x(double x, const Paint& paint) {
  if (x >= layout_.x.low && x <= layout_.x.high)
    canvas_.line({{at(x, 0).x, area_.top}, {at(x, 0).x, area_.bottom}}, paint);
}

void Plot::rule_at_y(double y, const Paint& paint) {
  if (y >= layout_.y.low && y <= layout_.y.high)
    canvas_.line({{area_.left, at(0, y).y}, {area_.right, at(0, y).y}}, paint);
}

void Plot::label(Point point, const std::string& text, const Font& font, const std::vector<Point>& avoided) {
  const Point half{text_width(text, font) / 2 + 1, font.line_height() / 2};
  for (const double reach : {2, 7, 13, 20, 28}) {
    for (const double turn : {0.0, 0.5, 0.125, 0.375, 0.25, 0.875, 0.625, 0.75}) {
      const Point way{std::cos(2 * std::numbers::pi * turn), -std::sin(2 * std::numbers::pi * turn)};
      const Point edge{point.x + way.x * reach, point.y + way.y * reach};
      const Point centre{edge.x + std::round(way.x) * half.x, edge.y + std::round(way.y) * half.y};
      const Box box{centre.x - half.x, centre.y - half.y, centre.x + half.x, centre.y + half.y};
      const bool inside = box.left >= area_.left && box.right <= area_.right && box.top >= area_.top &&
                          box.bottom <= area_.bottom;
      const auto meets = [&](const Box& other) { return box.meets(other); };
      if (!inside || std::ranges::any_of(labelled_, meets) ||
          std::ranges::any_of(avoided, [&](Point other) { return meets(Box::between(other, other)); }))
        continue;
      if (reach > 2) canvas_.line({point, edge}, {.stroke = kGuide, .width = 0.3});
      canvas_.text({box.left + 1, centre.y}, text, font);
      labelled_.push_back(box);
      return;
    }
  }
}

Canvas Plot::finish() && {
  if (layout_.has_lines)
    canvas_.line({{area_.left, area_.top}, {area_.left, area_.bottom}, {area_.right, area_.bottom}}, kRule);
  return std::move(canvas_);
}

}  // namespace phenoproof
