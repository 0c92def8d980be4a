#include "harness/core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cmath>

namespace phenoproof {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  // No-break, figure, thin, zero-width, narrow and ideographic spaces, and the byte-order mark.
  static constexpr std::array<std::string_view, 11> blanks{
      " ", "\t", "\r", "\n", "\u00A0", "\u2007", "\u2009", "\u200B", "\u202F", "\u3000", "\uFEFF"};
  const auto is_plain = [](char c) { return c > ' ' && c <= '~'; };
  for (size_t before = 0; !text.empty() && text.size() != before;) {
    if (is_plain(text.front()) && is_plain(text.back())) break;
    before = text.size();
    for (const std::string_view blank : blanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

Names split_words(std::string_view text, std::string_view separators) {
  Names words;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find_first_of(separators, begin), text.size());
    if (const std::string_view word = trim(text.substr(begin, end - begin)); !word.empty())
      words.emplace_back(word);
  }
  return words;
}

std::string printable(std::string_view text) {
  using boost::locale::conv::utf_to_utf;
  std::u32string letters = utf_to_utf<char32_t>(text.data(), text.data() + text.size());
  // XML has no place for U+FFFE and U+FFFF either.
  std::ranges::replace_if(
      letters,
      [](char32_t c) { return (c < ' ' && c != '\n') || (c >= 0x7f && c < 0xa0) || (c | 1U) == 0xffff; },
      U' ');
  return utf_to_utf<char>(letters);
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec != std::errc{} || parsed.ptr != text.data() + text.size() || !std::isfinite(value)) return {};
  return value;
}

std::string list_some(const Names& names, size_t most) {
  const auto shown = static_cast<std::ptrdiff_t>(std::min(names.size(), most));
  std::string text = fmt::format("{}", fmt::join(names.begin(), names.begin() + shown, ", "));
  if (names.size() > most) text += fmt::format(" and {} more", names.size() - most);
  return text;
}

std::string list_in_words(const Names& names, size_t most) {
  if (names.size() < 2 || names.size() > most) return list_some(names, most);
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

std::string count_of(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::optional<size_t> position_of(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return {};
  return static_cast<size_t>(found - names.begin());
}

}  // namespace phenoproof
