#include "harness/data/number_reader.hpp"

#include "harness/core/error.hpp"

namespace phenoproof {

std::optional<double> NumberReader::read(std::string_view text) {
  if (const std::optional<double> number = parse_number(text)) {
    if (first_with_point_.empty() && text.find('.') != std::string_view::npos) first_with_point_ = text;
    return number;
  }
  const size_t comma = text.find(',');
  if (comma == std::string_view::npos) return {};
  if (first_with_comma_.empty()) first_with_comma_ = text;
  const std::string_view whole = text.substr(0, comma).substr(text.starts_with('-') ? 1 : 0);
  if (text.size() - comma != 4 || whole.size() > 3 || whole.starts_with('0')) commas_are_decimal_ = true;
  return parse_number(std::string(text).replace(comma, 1, "."));
}

void NumberReader::check_commas(std::string_view where) const {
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
  return numeric ? Names{} : levels;
}

std::vector<std::vector<double>> as_predictors(const Column& column, const Names& categories,
                                               std::string_view where) {
  if (categories.empty()) return {numbers_in(column, where)};
  std::vector<std::vector<double>> indicators;
  for (const std::string& category : categories) {
    std::vector<double>& indicator = indicators.emplace_back();
    for (size_t row = 0; row < column.size(); ++row) {
      indicator.push_back(means_missing(column[row]) ? kMissing
                                                     : static_cast<double>(column[row] == category));
    }
  }
  return indicators;
}

}  // namespace phenoproof
