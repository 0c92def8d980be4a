#pragma once

#include <deque>

#include "harness/core/text.hpp"
#include "harness/data/table.hpp"
#include "harness/io/dialect.hpp"

namespace phenoproof {

/// Reads a table row by row as R, pandas, GEO and spreadsheets save it. The separator, title rows and a
/// missing corner cell are worked out from the first rows. Fields are trimmed and empty rows skipped.
class DelimitedReader {
 public:
  explicit DelimitedReader(const Path& path, Bytes allowed = Bytes::any);

  /// A missing corner cell is given as empty.
  const Names& header() const { return header_; }

  /// Moves to the next row, which has as many fields as the header.
  bool next();
  /// Valid until the next row.
  const std::vector<std::string_view>& fields() const { return fields_; }
  /// "file:line" of the current row.
  std::string where() const { return where(row_); }

  /// In place of next(), for callers that split rows on several threads: the next row that is not empty.
  std::optional<TextRecord> next_record();
  char separator() const { return dialect_.separator; }
  std::string where(const TextRecord& row) const;
  /// Throws unless the row's fields, and those up to its last filled one, fit the header.
  void check_width(const TextRecord& row, size_t width, size_t filled) const;
  double share_read() const { return records_.share_read(); }

  /// Throws if the header may stand one column too far left. In a matrix, every column of values has a name,
  /// so there is no doubt.
  void require_certain_header() const;

 private:
  std::optional<TextRecord> next_filled();

  Path path_;
  RecordReader records_;
  std::deque<TextRecord> read_ahead_;
  Dialect dialect_;
  Names header_;
  TextRecord row_{};
  std::vector<std::string_view> fields_;
};

/// A whole table as text.
struct TextTable {
  Names header;
  std::vector<Column> columns;

  /// The column with the first of these names that it has, whatever the letter case and whether its words are
  /// parted by spaces or underscores; or null.
  const Column* find(const Names& names) const;
  /// The same, but throws if there is none.
  const Column& at(const Names& names, const Path& path) const;
};

/// Of a text file, or the first sheet of an .xlsx. NA and its like are missing.
TextTable read_text_table(const Path& path);

}  // namespace phenoproof
