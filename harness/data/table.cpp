#include "harness/data/table.hpp"

#include "harness/core/unicode.hpp"

namespace phenoproof {

Column::Column(const Names& levels, Indices codes) : codes_(std::move(codes)) {
  std::vector<bool> used(levels.size());
  for (const uint32_t code : codes_) {
    if (code != kAbsent) used[code] = true;
  }
  std::vector<std::pair<std::string, uint32_t>> sorted;
  for (uint32_t level = 0; level < levels.size(); ++level) {
    if (used[level] && !trim(levels[level]).empty()) sorted.emplace_back(tidied(levels[level]), level);
  }
  if (!std::is_sorted(sorted.begin(), sorted.end())) std::sort(sorted.begin(), sorted.end());
  Indices renumbered(levels.size(), kAbsent);
  for (auto& [text, level] : sorted) {
    if (levels_.empty() || levels_.back() != text) levels_.push_back(std::move(text));
    renumbered[level] = static_cast<uint32_t>(levels_.size() - 1);
  }
  for (uint32_t& code : codes_) {
    if (code != kAbsent) code = renumbered[code];
  }
}

const std::string& Column::operator[](size_t row) const {
  static const std::string nothing;
  return missing(row) ? nothing : levels_[codes_[row]];
}

Column Column::select(const Indices& rows) const {
  Indices selected;
  selected.reserve(rows.size());
  for (const uint32_t row : rows) selected.push_back(row == kAbsent ? kAbsent : codes_[row]);
  return {levels_, std::move(selected)};
}

Indices Column::rows_of(const Column& names) const {
  Indices first(levels_.size(), kAbsent);
  for (auto row = static_cast<uint32_t>(size()); row-- > 0;) {
    if (!missing(row)) first[codes_[row]] = row;
  }
  Indices rows;
  for (size_t i = 0; i < names.size(); ++i) {
    const auto level = std::lower_bound(levels_.begin(), levels_.end(), names[i]);
    rows.push_back(level != levels_.end() && *level == names[i]
                       ? first[static_cast<size_t>(level - levels_.begin())]
                       : kAbsent);
  }
  return rows;
}

Names column_names(const Table& table) {
  Names names;
  for (const auto& [name, column] : table) names.push_back(name);
  return names;
}

bool same_label(std::string_view a, std::string_view b) {
  const std::optional<double> number = parse_number(a);
  return folded(a) == folded(b) || (number && number == parse_number(b));
}

bool means_missing(std::string_view text) {
  return text.empty() || text == "NA" || text == "NaN" || text == "nan" || text == "N/A" || text == "n/a" ||
         text == "#N/A" || text == "<NA>";
}

}  // namespace phenoproof
