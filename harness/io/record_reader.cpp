#include "harness/io/record_reader.hpp"

#include <utility>

#include "harness/core/error.hpp"
#include "harness/core/unicode.hpp"

namespace phenoproof {
namespace {

constexpr size_t kBytesAtOnce = size_t{1} << 16U;
constexpr size_t kMostMegabytesInRow = 256;
constexpr size_t kMostMegabytesOfWideText = 512;
constexpr size_t kMostLinesInRow = 200;

// A quote opens only at the start of a field; elsewhere, as in 5" disk, it is text. The search starts at
// `from`, and gives the quote that is left open, or npos.
size_t unclosed_quote(std::string_view text, size_t from) {
  constexpr std::string_view separators = ",;\t|";
  for (size_t at = text.find('"', from); at != std::string_view::npos; at = text.find('"', at + 1)) {
    const size_t before = at == 0 ? std::string_view::npos : text.find_last_not_of(' ', at - 1);
    if (before == std::string_view::npos || separators.contains(text[before]) ||
        (text[before] == '"' && before + 1 < at)) {
      const size_t open = std::exchange(at, closing_quote(text, at, separators));
      if (at == std::string_view::npos) return open;
    }
  }
  return std::string_view::npos;
}

}  // namespace

size_t closing_quote(std::string_view text, size_t open, std::string_view separators) {
  const auto ends_field = [&](size_t at) { return at == text.size() || separators.contains(text[at]); };
  bool in_escaped_pair = false;
  for (size_t at = text.find('"', open + 1); at != std::string_view::npos; at = text.find('"', at + 1)) {
    const bool doubled = text.substr(at + 1).starts_with('"');
    // A field may also simply end in a backslash, as a Windows folder does.
    if (text[at - 1] == '\\' && (in_escaped_pair || (doubled ? ends_field(at + 2) : !ends_field(at + 1)))) {
      in_escaped_pair = !in_escaped_pair;
    } else if (doubled) {
      ++at;
    } else {
      return at;
    }
  }
  return std::string_view::npos;
}

RecordReader::RecordReader(const Path& path, Bytes allowed) : path_(path), bytes_(path), allowed_(allowed) {
  refill();
  if (has_wide_mark(buffer_)) read_wide_text();
  if (buffer_.starts_with("\xEF\xBB\xBF")) position_ = 3;
}

void RecordReader::read_wide_text() {
  std::string whole;
  do {
    whole += buffer_;
    if (whole.size() > kMostMegabytesOfWideText << 20U) {
      throw InputError("{}: over {} MB of UTF-16 cannot be read. Save it as CSV UTF-8.", path_.string(),
                       kMostMegabytesOfWideText);
    }
  } while (refill());
  if (whole.size() % 2 != 0) throw InputError("{}: this UTF-16 text is cut short.", path_.string());
  buffer_ = from_wide(whole);
}

bool RecordReader::refill() {
  buffer_.resize(kBytesAtOnce);
  buffer_.resize(bytes_.read(buffer_.data(), buffer_.size()));
  position_ = line_feed_ = 0;
  return !buffer_.empty();
}

bool RecordReader::append_line(TextRecord& record) {
  bool found = false;
  while (position_ < buffer_.size() || refill()) {
    if (std::exchange(after_return_, false) && buffer_[position_] == '\n') {
      ++position_;
      continue;
    }
    found = true;
    if (line_feed_ <= position_) line_feed_ = buffer_.find('\n', position_);
    std::string_view rest = std::string_view(buffer_).substr(position_, line_feed_ - position_);
    rest = rest.substr(0, rest.find('\r'));
    if (rest.contains('\0')) {
      throw InputError(
          "{}:{}: this is not UTF-8 text. It may be a workbook, or packed by a program other than gzip. Save "
          "it as CSV UTF-8.",
          path_.string(), line_ + 1);
    }
    if (record.text.size() + rest.size() > kMostMegabytesInRow << 20U) {
      throw InputError("{}:{}: a row of over {} MB cannot be read. Save the data as .h5ad.", path_.string(),
                       record.line, kMostMegabytesInRow);
    }
    record.text += rest;
    position_ += rest.size();
    record.unended = position_ == buffer_.size();
    if (record.unended) continue;
    after_return_ = buffer_[position_++] == '\r';
    break;
  }
  line_ += found ? 1 : 0;
  return found;
}

std::optional<TextRecord> RecordReader::next() {
  TextRecord record{"", line_ + 1};
  if (!append_line(record)) return {};
  for (size_t open = unclosed_quote(record.text, 0); open != std::string::npos;
       open = unclosed_quote(record.text, open)) {
    record.text += '\n';
    if (line_ - record.line + 1 >= kMostLinesInRow || !append_line(record)) {
      throw InputError("{}:{}: a quote opens here and is not closed within {} lines.", path_.string(),
                       record.line, kMostLinesInRow);
    }
  }
  if (allowed_ == Bytes::any) return record;
  if (!is_utf8(record.text)) {
    throw InputError(
        "{}:{}: this is not UTF-8 text, so its accents and symbols are unknown. Save it as CSV UTF-8.",
        path_.string(), record.line);
  }
  record.text = composed(std::move(record.text));
  return record;
}

}  // namespace phenoproof
