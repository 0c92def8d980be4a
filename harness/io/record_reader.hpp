#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/core/files.hpp"

struct gzFile_s;

namespace phenoproof {

struct TextRecord {
  std::string text;
  /// Where it starts, from 1.
  size_t line;
};

/// The lines of a plain or gzipped UTF-8 table. A line end inside a quoted field does not end its record.
class RecordReader {
 public:
  explicit RecordReader(const Path& path);

  std::optional<TextRecord> next();

 private:
  bool append_line(std::string& text);
  bool refill();

  Path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string buffer_;
  size_t position_ = 0;
  size_t line_ = 0;
  bool after_return_ = false;
};

}  // namespace phenoproof
