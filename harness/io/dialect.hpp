#pragma once

#include <deque>
#include <vector>

#include "harness/io/record_reader.hpp"

namespace phenoproof {

inline constexpr size_t kMostFields = 10'000'000;

/// The trimmed field that starts at `at`, which moves past its separator. Quotes are undone in place.
std::string_view take_field(std::string& text, size_t& at, char separator);

/// It stops at one more than kMostFields.
void split_fields(std::string& text, char separator, std::vector<std::string_view>& fields);

/// Without the empty fields at its end.
size_t filled_width(const std::vector<std::string_view>& fields);

/// Whether a row above the header is a title, by its filled width and that of the table's typical row.
inline bool is_title_width(size_t filled, size_t typical) { return filled <= 1 || filled * 2 < typical; }

struct Dialect {
  char separator = ',';
  size_t header_row = 0;
  /// The empty columns to the left of the table.
  size_t margin = 0;
  /// The header has one name fewer than the rows have fields.
  bool missing_corner = false;
  /// The header is padded to the rows' width, so it may instead be the last column that has no name.
  bool corner_in_doubt = false;
};

/// From a table's first rows, none of them empty.
Dialect detect_dialect(const std::deque<TextRecord>& records);

}  // namespace phenoproof
