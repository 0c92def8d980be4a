#include "reports/pivot.hpp"

#include <algorithm>

namespace phenoproof {

void Pivot::set(const Names& row, const std::string& column, const std::string& text) {
  if (!cells_.contains(row)) {
    const auto last_alike =
        std::find_if(rows_.rbegin(), rows_.rend(), [&](const Names& other) { return other[0] == row[0]; });
    rows_.insert(last_alike == rows_.rend() ? rows_.end() : last_alike.base(), row);
  }
  if (!position_of(columns_, column)) columns_.push_back(column);
  cells_[row][column] = text;
}

std::vector<Names> Pivot::table() const {
  std::vector<Names> table{row_headings_};
  table[0].append_range(columns_);
  for (const Names& row : rows_) {
    Names& line = table.emplace_back(row);
    const std::map<std::string, std::string>& cells = cells_.at(row);
    for (const std::string& column : columns_) line.push_back(cells.contains(column) ? cells.at(column) : "");
  }
  return table;
}

}  // namespace phenoproof
