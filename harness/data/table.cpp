#include "harness/data/table.hpp"

#include "harness/core/name_order.hpp"
#include "harness/core/unicode.hpp"

namespace phenoproof {

Column::Column(const Names& levels, Indices codes) : codes_(std::move(codes)) {
  std::vector<bool> used(levels.size());
  for (const uint32_t code : codes_) {
    if (code != kAbsent) used[code] = true;
  }
  const Indices kept =
      indices_where(levels.size(), [&](size_t level) { return used[level] && !trim(levels[level]).empty(); });
  Names texts;
  texts.reserve(kept.size());
  for (const uint32_t level : kept) texts.push_back(tidied(levels[level]));
  Indices renumbered(levels.size(), kAbsent);
  levels_.reserve(texts.size());
  for (const uint32_t k : order_of_names(texts)) {
    if (levels_.empty() || levels_.back() != texts[k]) levels_.push_back(std::move(texts[k]));
    renumbered[kept[k]] = static_cast<uint32_t>(levels_.size() - 1);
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
  Column selected;
  selected.codes_.reserve(rows.size());
  std::vector<bool> used(levels_.size());
  for (const uint32_t row : rows) {
    if (const uint32_t code = selected.codes_.emplace_back(row == kAbsent ? kAbsent : codes_[row]);
        code != kAbsent)
      used[code] = true;
  }
  const Indices kept = indices_where(used.size(), [&](size_t level) { return used[level]; });
  selected.levels_ = pick(levels_, kept);
  const Indices renumbered = invert(kept, levels_.size());
  for (uint32_t& code : selected.codes_) code = code != kAbsent ? renumbered[code] : code;
  return selected;
}

Indices Column::rows_of(const Column& names) const {
  Indices first(levels_.size(), kAbsent);
  for (auto row = static_cast<uint32_t>(size()); row-- > 0;) {
    if (!missing(row)) first[codes_[row]] = row;
  }
  const Indices levels = positions_among(names.levels_, levels_);
  Indices rows;
  for (const uint32_t code : names.codes_)
    rows.push_back(code != kAbsent && levels[code] != kAbsent ? first[levels[code]] : kAbsent);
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
