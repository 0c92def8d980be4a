#include "reports/drawing/lettering.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <ranges>

namespace phenoproof {
namespace {

using boost::locale::conv::utf_to_utf;

// From the space to the tilde, in hundredths of the font's size.
constexpr std::array<uint8_t, 95> kLetterWidths{
    28, 28, 35, 56, 56, 89, 67, 19, 33,  33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72, 78,
    67, 78, 72, 67, 61, 72, 67, 94, 67,  67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28, 56,
    56, 22, 22, 50, 22, 83, 56, 56, 56,  56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58};

double letter_width(char32_t letter, const Font& font) {
  double hundredths = letter >= 0x2600 ? 125 : 100;
  if (letter < 0x2000 || letter == U'−' || letter == U'–')
    hundredths = letter < 0x370 || letter > 0x2000 ? 65 : 80;
  if (letter >= ' ' && letter <= '~') hundredths = kLetterWidths[letter - ' '];
  return (hundredths + (font.bold ? 6 : 0)) * font.size / 100;
}

std::u32string letters_of(std::string_view text) {
  std::u32string letters = utf_to_utf<char32_t>(printable(text));
  std::ranges::replace(letters, U'\n', U' ');
  return letters;
}

size_t count_fitting(const std::ranges::range auto& letters, double width, const Font& font) {
  size_t count = 0;
  for (const char32_t letter : letters) {
    width -= letter_width(letter, font);
    if (!(width > -1e-6)) break;
    ++count;
  }
  return count;
}

}  // namespace

double text_width(std::string_view text, const Font& font) {
  double width = 0;
  for (const char32_t letter : letters_of(text)) width += letter_width(letter, font);
  return width;
}

double widest(const Names& texts, const Font& font) {
  double width = 0;
  for (const std::string& text : texts) width = std::max(width, text_width(text, font));
  return width;
}

Names wrap(std::string_view text, double width, const Font& font, size_t most_lines) {
  Names lines;
  for (std::u32string rest = letters_of(text); !rest.empty();) {
    size_t count = std::max<size_t>(1, count_fitting(rest, width, font));
    if (count < rest.size() && lines.size() + 1 >= most_lines) {
      const double half = (width - letter_width(U'…', font)) / 2;
      rest = rest.substr(0, count_fitting(rest, half, font)) + U'…' +
             rest.substr(rest.size() - count_fitting(rest | std::views::reverse, half, font));
      count = rest.size();
    } else if (count < rest.size() && rest[count] != U' ') {
      const size_t gap = rest.find_last_of(U" _-/+", count - 1);
      if (gap != std::u32string::npos && gap >= count / 3) count = gap + 1;
    }
    lines.emplace_back(trim(utf_to_utf<char>(rest.substr(0, count))));
    rest.erase(0, rest.find_first_not_of(U' ', count));
  }
  return lines;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    constexpr std::array<std::string_view, 5> entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    const size_t special = std::string_view("&<>\"'").find(letter);
    escaped += special == std::string_view::npos ? std::string_view(&letter, 1) : entities[special];
  }
  return escaped;
}

}  // namespace phenoproof
