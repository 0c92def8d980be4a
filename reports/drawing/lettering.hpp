#pragma once

#include "harness/core/text.hpp"
#include "reports/drawing/colour.hpp"

namespace phenoproof {

enum class Anchor { start, middle, end };

/// Sizes are in points, as are all lengths of a drawing.
struct Font {
  double size = 7;
  Anchor anchor = Anchor::start;
  Colour colour = kInk;
  bool bold = false;
  bool italic = false;
  /// Reads upwards.
  bool turned = false;

  double line_height() const { return 1.2 * size; }
};

/// By the widths of Arial, Helvetica and Liberation Sans, and generously outside ASCII.
double text_width(std::string_view text, const Font& font);
double widest(const Names& texts, const Font& font);

/// Lines that fit the width, broken after spaces and punctuation where that can be done. What does not fit in
/// `most_lines` loses the middle of its last one, since names that begin alike differ at their ends.
Names wrap(std::string_view text, double width, const Font& font, size_t most_lines);

/// Safe as the text or a quoted attribute of XML or HTML.
std::string escape_markup(std::string_view text);

}  // namespace phenoproof
