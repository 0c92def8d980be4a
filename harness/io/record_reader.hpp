#pragma once

#include <optional>
#include <string>

#include "harness/io/byte_stream.hpp"

namespace phenoproof {

struct TextRecord {
  std::string text;
  /// Where it starts, from 1.
  size_t line;
  /// The file ends in it, without a line end.
  bool unended = false;
};

/// Our own tables may hold any bytes that a name in a study or an h5ad had.
enum class Bytes { utf8, any };

/// Where the quote that opens at `open` closes, or npos. A quote inside is doubled or, by R's write.table,
/// has a backslash before it.
size_t closing_quote(std::string_view text, size_t open, std::string_view separators);

/// The lines of a plain or gzipped table, as UTF-8 with composed accents. A line end inside a quoted field
/// does not end its record.
class RecordReader {
 public:
  explicit RecordReader(const Path& path, Bytes allowed = Bytes::utf8);

  std::optional<TextRecord> next();
  double share_read() const { return bytes_.share_read(); }

 private:
  bool append_line(TextRecord& record);
  bool refill();
  void read_wide_text();

  Path path_;
  ByteStream bytes_;
  Bytes allowed_;
  std::string buffer_;
  size_t position_ = 0;
  /// The buffer's first line feed from `position_` on, if it is not before that.
  size_t line_feed_ = 0;
  size_t line_ = 0;
  bool after_return_ = false;
};

}  // namespace phenoproof
