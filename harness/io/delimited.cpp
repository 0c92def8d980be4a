#include "harness/io/delimited.hpp"

#include "harness/core/error.hpp"
#include "harness/io/workbook.hpp"

namespace phenoproof {
namespace {

constexpr size_t kRowsToInspect = 20;

// Reads a quoted field from `at`, undoubling its quotes in place, and leaves `at` after the closing quote.
std::string_view unquote(std::string& text, size_t& at) {
  const size_t begin = ++at;
  size_t end = begin;
  for (; at < text.size(); ++at) {
    if (text[at] == '"' && text[++at] != '"') break;
    text[end++] = text[at];
  }
  return std::string_view(text).substr(begin, end - begin);
}

void split(std::string& text, char separator, std::vector<std::string_view>& fields) {
  fields.clear();
  for (size_t at = 0; at <= text.size(); ++at) {
    while (text[at] == ' ') ++at;
    const size_t begin = at;
    std::string_view field = text[at] == '"' ? unquote(text, at) : std::string_view();
    const size_t after_quotes = at;
    while (at < text.size() && text[at] != separator) ++at;
    const std::string_view rest = trim(std::string_view(text).substr(after_quotes, at - after_quotes));
    if (!rest.empty()) field = std::string_view(text).substr(begin, at - begin);
    fields.push_back(trim(field));
  }
}

size_t filled_width(const std::vector<std::string_view>& fields) {
  size_t width = fields.size();
  while (width > 0 && fields[width - 1].empty()) --width;
  return width;
}

struct Dialect {
  char separator;
  size_t header_row = 0;
  bool missing_corner = false;
  /// How many of the inspected rows it explains.
  size_t support = 0;
};

Dialect try_separator(const std::deque<TextRecord>& records, char separator) {
  std::vector<size_t> widths;
  std::vector<size_t> filled;
  std::vector<std::string_view> fields;
  for (TextRecord record : records) {
    split(record.text, separator, fields);
    widths.push_back(fields.size());
    filled.push_back(filled_width(fields));
  }
  const size_t typical = pick(filled, order_of(filled))[filled.size() / 2];
  const auto is_title = [&](size_t row) {
    const std::string& text = records[row].text;
    if (text.starts_with("# ") || text.starts_with("##") || text.starts_with("sep=")) return true;
    // R heads a table of one column with a single name.
    const bool lone_name =
        typical == 2 && widths[row] == 1 && (text.starts_with('"') || text.find(' ') == std::string::npos);
    return !lone_name && (filled[row] <= 1 || filled[row] * 2 < typical);
  };
  Dialect dialect{separator};
  while (dialect.header_row < records.size() && is_title(dialect.header_row)) ++dialect.header_row;
  if (typical < 2 || dialect.header_row == records.size()) return {separator};

  const size_t names = filled[dialect.header_row];
  size_t aligned = 0;
  size_t shifted = 0;
  for (size_t row = dialect.header_row + 1; row < records.size(); ++row) {
    aligned += widths[row] >= names && filled[row] <= names ? 1U : 0U;
    shifted += filled[row] == names + 1 ? 1U : 0U;
  }
  dialect.missing_corner = shifted > aligned;
  dialect.support = 1 + std::max(aligned, shifted);
  return dialect;
}

// Commas come after semicolons and tabs because they may be decimal commas.
Dialect detect_layout(const std::deque<TextRecord>& records) {
  Dialect best{','};
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    if (separator == ' ' && best.support > 0) break;
    const Dialect dialect = try_separator(records, separator);
    if (dialect.support > best.support) best = dialect;
  }
  return best;
}

}  // namespace

DelimitedReader::DelimitedReader(const Path& path) : path_(path), records_(path) {
  while (read_ahead_.size() < kRowsToInspect) {
    std::optional<TextRecord> record = records_.next();
    if (!record) break;
    if (record->text.find_first_not_of(" \t,;") != std::string::npos)
      read_ahead_.push_back(std::move(*record));
  }
  if (read_ahead_.empty()) throw InputError("{}: the file is empty.", path.string());
  const Dialect dialect = detect_layout(read_ahead_);
  separator_ = dialect.separator;
  split(read_ahead_[dialect.header_row].text, separator_, fields_);
  fields_.resize(filled_width(fields_));
  header_.assign(fields_.begin(), fields_.end());
  if (dialect.missing_corner) header_.insert(header_.begin(), "");
  for (size_t row = 0; row <= dialect.header_row; ++row) read_ahead_.pop_front();
}

bool DelimitedReader::next() {
  do {
    if (!read_ahead_.empty()) {
      row_ = std::move(read_ahead_.front());
      read_ahead_.pop_front();
    } else if (std::optional<TextRecord> record = records_.next()) {
      row_ = std::move(*record);
    } else {
      return false;
    }
    split(row_.text, separator_, fields_);
  } while (filled_width(fields_) == 0);
  if (fields_.size() < header_.size() || filled_width(fields_) > header_.size()) {
    throw InputError("{}: this row has {}, but the table has {}.", where(), count_of(fields_.size(), "field"),
                     count_of(header_.size(), "column"));
  }
  fields_.resize(header_.size());
  return true;
}

std::string DelimitedReader::where() const { return fmt::format("{}:{}", path_.string(), row_.line); }

const Column* TextTable::find(const Names& names) const {
  for (const std::string& name : names) {
    if (const std::optional<size_t> exact = position_of(header, name)) return &columns[*exact];
    for (size_t j = 0; j < header.size(); ++j) {
      if (split_words(lower_case(header[j]), " _") == split_words(lower_case(name), " _")) return &columns[j];
    }
  }
  return nullptr;
}

const Column& TextTable::at(const Names& names, const Path& path) const {
  if (const Column* column = find(names)) return *column;
  throw InputError("{}: it has no column '{}'. {}", path.string(), names[0], suggest(names[0], header));
}

TextTable read_text_table(const Path& path) {
  if (lower_case(path.extension().string()) == ".xlsx") return read_workbook(path);
  DelimitedReader reader(path);
  std::vector<Names> values(reader.header().size());
  while (reader.next()) {
    for (size_t j = 0; j < values.size(); ++j) {
      values[j].emplace_back(means_missing(reader.fields()[j]) ? "" : reader.fields()[j]);
    }
  }
  TextTable table{reader.header(), {}};
  for (const Names& column : values) table.columns.emplace_back(column);
  return table;
}

}  // namespace phenoproof
