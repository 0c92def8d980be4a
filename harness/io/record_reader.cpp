#include "harness/io/record_reader.hpp"

#include <zlib.h>

#include <utility>

#include "harness/core/error.hpp"

namespace phenoproof {
namespace {

// A quote opens only at the start of a field; elsewhere, as in 5" disk, it is text.
bool ends_inside_quotes(std::string_view text) {
  size_t at = text.find('"');
  while (at != std::string_view::npos) {
    const size_t before = at == 0 ? std::string_view::npos : text.find_last_not_of(' ', at - 1);
    if (before == std::string_view::npos ||
        std::string_view(",;\t|\"").find(text[before]) != std::string_view::npos) {
      at = text.find('"', at + 1);
      if (at == std::string_view::npos) return true;
    }
    at = text.find('"', at + 1);
  }
  return false;
}

}  // namespace

RecordReader::RecordReader(const Path& path) : path_(path), file_(gzopen(path.c_str(), "rb"), gzclose) {
  if (!file_)
    throw InputError("{}: cannot be read: {}.", path.string(), std::generic_category().message(errno));
  refill();
  if (buffer_.starts_with("\xEF\xBB\xBF")) position_ = 3;
}

bool RecordReader::refill() {
  buffer_.resize(size_t{1} << 18U);
  const int count = gzread(file_.get(), buffer_.data(), static_cast<unsigned>(buffer_.size()));
  int status = Z_OK;
  const char* const reason = gzerror(file_.get(), &status);
  if (status != Z_OK) throw InputError("{}. The file is damaged or cut short.", reason);
  buffer_.resize(static_cast<size_t>(count));
  position_ = 0;
  if (buffer_.find('\0') != std::string::npos) {
    throw InputError("{}: this is not UTF-8 text (it may be UTF-16 or a workbook). Save it as CSV UTF-8.",
                     path_.string());
  }
  return count > 0;
}

bool RecordReader::append_line(std::string& text) {
  bool found = false;
  while (position_ < buffer_.size() || refill()) {
    if (std::exchange(after_return_, false) && buffer_[position_] == '\n') {
      ++position_;
      continue;
    }
    found = true;
    std::string_view rest = std::string_view(buffer_).substr(position_);
    rest = rest.substr(0, rest.find('\n'));
    rest = rest.substr(0, rest.find('\r'));
    text += rest;
    position_ += rest.size();
    if (position_ == buffer_.size()) continue;
    after_return_ = buffer_[position_++] == '\r';
    break;
  }
  line_ += found ? 1 : 0;
  return found;
}

std::optional<TextRecord> RecordReader::next() {
  constexpr size_t most_lines_in_a_field = 200;
  TextRecord record{"", line_ + 1};
  if (!append_line(record.text)) return {};
  while (ends_inside_quotes(record.text)) {
    record.text += '\n';
    if (line_ - record.line > most_lines_in_a_field || !append_line(record.text)) {
      throw InputError("{}:{}: a quote opens here and is never closed.", path_.string(), record.line);
    }
  }
  return record;
}

}  // namespace phenoproof
