#include "harness/data/number_reader.hpp"

#include <set>
#include "harness/core/error.hpp"
#include "harness/core/unicode.hpp"

namespace phenoproof {
namespace {

bool could_group_thousands(std::string_view text, size_t mark) {
  const std::string_view whole = text.substr(0, mark).substr(text.starts_with('-') ? 1 : 0);
  return text.size() - mark == 4 && !whole.empty() && whole.size() <= 3 && !whole.starts_with('0');
}

}  // namespace

std::optional<double> NumberReader::read(std::string_view text) {
  constexpr std::string_view minus_sign = "\u2212";
  std::string respelt;
  if (text.starts_with(minus_sign)) text = respelt = "-" + std::string(text.substr(minus_sign.size()));
  const size_t mark = text.find_first_of(".,");
  if (mark == std::string_view::npos) return parse_number(text);
  const bool is_point = text[mark] == '.';
  const std::optional<double> number =
      is_point ? parse_number(text) : parse_number(std::string(text).replace(mark, 1, "."));
  if (!number) return {};
  std::string& first = is_point ? first_with_point_ : first_with_comma_;
  if (first.empty()) first = text;
  if (!could_group_thousands(text, mark)) (is_point ? points_are_decimal_ : commas_are_decimal_) = true;
  return number;
}

char NumberReader::settled_mark() const {
  if (commas_are_decimal_) return ',';
  return points_are_decimal_ && !first_with_point_.empty() ? '.' : '\0';
}

void NumberReader::add(const NumberReader& later) {
  if (first_with_point_.empty()) first_with_point_ = later.first_with_point_;
  if (first_with_comma_.empty()) first_with_comma_ = later.first_with_comma_;
  points_are_decimal_ |= later.points_are_decimal_;
  commas_are_decimal_ |= later.commas_are_decimal_;
}

void NumberReader::check_commas(std::string_view where) const {
  if (!first_with_point_.empty() && !points_are_decimal_) {
    throw InputError(
        "{}: the point in '{}' could be a decimal point or separate thousands. Save the numbers without "
        "thousands separators, or the table with tabs.",
        where, first_with_point_);
  }
  if (first_with_comma_.empty() || (commas_are_decimal_ && first_with_point_.empty())) return;
  throw InputError(
      "{}: the comma in '{}' could be a decimal comma or separate thousands{}. Save the numbers without "
      "thousands separators.",
      where, first_with_comma_,
      first_with_point_.empty() ? "" : ", as could the point in '" + first_with_point_ + "'");
}

std::vector<double> numbers_in(const Column& column, std::string_view where) {
  NumberReader reader;
  std::vector<double> levels;
  for (const std::string& level : column.levels()) {
    const std::optional<double> number = means_missing(level) ? kMissing : reader.read(level);
    if (!number) throw InputError("{}: expected numbers, found '{}'.", where, level);
    levels.push_back(*number);
  }
  reader.check_commas(where);
  std::vector<double> numbers;
  for (const uint32_t code : column.codes()) numbers.push_back(code == kAbsent ? kMissing : levels[code]);
  return numbers;
}

Names categories_of(const Column& column) {
  Names levels = column.levels();
  std::erase_if(levels, means_missing);
  NumberReader reader;
  const size_t numbers =
      indices_where(levels.size(), [&](size_t i) { return reader.read(levels[i]); }).size();
  // Ages with one "about 60" among them are numbers with a fault, not dozens of categories.
  const bool numeric = numbers == levels.size() || (numbers > 4 && numbers > 2 * (levels.size() - numbers));
  if (numeric) return {};
  // M and m are one category.
  std::set<std::string> seen;
  std::erase_if(levels, [&](const std::string& level) { return !seen.insert(folded(level)).second; });
  return levels;
}

std::vector<std::vector<double>> as_predictors(const Column& column, const Names& categories,
                                               std::string_view where) {
  if (categories.empty()) return {numbers_in(column, where)};
  std::vector<std::vector<double>> indicators;
  for (const std::string& category : categories) {
    std::vector<double> by_level;
    for (const std::string& level : column.levels())
      by_level.push_back(means_missing(level) ? kMissing
                                              : static_cast<double>(folded(level) == folded(category)));
    std::vector<double>& indicator = indicators.emplace_back();
    for (const uint32_t code : column.codes())
      indicator.push_back(code != kAbsent ? by_level[code] : kMissing);
  }
  return indicators;
}

}  // namespace phenoproof
