#include "harness/io/delimited.hpp"

#include <array>

#include "harness/core/error.hpp"
#include "harness/core/unicode.hpp"
#include "harness/io/workbook.hpp"

namespace phenoproof {
namespace {

constexpr size_t kRowsToInspect = 50;
constexpr size_t kBytesToInspect = size_t{1} << 20U;
constexpr size_t kMostTableColumns = 100'000;

// GEO starts its notes with '!', and Excel may name the separator.
bool is_remark(std::string_view text) {
  const std::string line = lower_case(text.substr(text.starts_with('"') ? 1 : 0, 16));
  return std::ranges::any_of(std::array{"# ", "##", "sep=", "!series_", "!sample_", "!platform_"},
                             [&](const char* start) { return line.starts_with(start); });
}

bool has_no_value(std::string_view text) {
  for (size_t before = 0; !text.empty() && text.size() != before;) {
    before = text.size();
    text = trim(text.substr(std::min(text.find_first_not_of(",;|\""), text.size())));
  }
  return text.empty();
}

}  // namespace

DelimitedReader::DelimitedReader(const Path& path, Bytes allowed) : path_(path), records_(path, allowed) {
  for (size_t bytes = 0; read_ahead_.size() < (bytes < kBytesToInspect ? kRowsToInspect : 9);) {
    std::optional<TextRecord> record = next_filled();
    if (!record) break;
    if (read_ahead_.empty() && is_remark(record->text)) continue;
    bytes += read_ahead_.emplace_back(std::move(*record)).text.size();
  }
  if (read_ahead_.empty()) throw InputError("{}: the file is empty.", path.string());
  dialect_ = detect_dialect(read_ahead_);
  for (size_t row = 0; row < dialect_.header_row; ++row) read_ahead_.pop_front();
  row_ = *next_record();
  split_fields(row_.text, separator(), fields_);
  if (fields_.size() > kMostFields) {
    throw InputError("{}: a table of over {} cannot be read. Save the data as .h5ad.", where(),
                     count_of(kMostFields, "column"));
  }
  fields_.resize(std::max<size_t>(filled_width(fields_), 1));
  for (const std::string_view name : fields_) header_.push_back(tidied(name));
  if (dialect_.missing_corner) header_.insert(header_.begin(), "");
}

std::optional<TextRecord> DelimitedReader::next_filled() {
  std::optional<TextRecord> record = records_.next();
  while (record && (has_no_value(record->text) || record->text.starts_with("!series_matrix_table_end")))
    record = records_.next();
  return record;
}

std::optional<TextRecord> DelimitedReader::next_record() {
  std::optional<TextRecord> record = read_ahead_.empty() ? next_filled() : std::move(read_ahead_.front());
  if (!read_ahead_.empty()) read_ahead_.pop_front();
  if (!record || dialect_.margin == 0) return record;
  if (record->text.find_first_not_of(separator()) < dialect_.margin)
    throw InputError("{}: this row has a value to the left of the table. Remove it.", where(*record));
  record->text.erase(0, dialect_.margin);
  return record;
}

bool DelimitedReader::next() {
  std::optional<TextRecord> record = next_record();
  if (!record) return false;
  row_ = std::move(*record);
  split_fields(row_.text, separator(), fields_);
  check_width(row_, fields_.size(), filled_width(fields_));
  fields_.resize(header_.size());
  return true;
}

void DelimitedReader::check_width(const TextRecord& row, size_t width, size_t filled) const {
  const bool is_short = width < header_.size();
  if (!is_short && filled <= header_.size()) return;
  throw InputError("{}: this row has {}, but the table has {}.{}", where(row), count_of(width, "field"),
                   count_of(header_.size(), "column"),
                   is_short && row.unended ? " The file ends here, so it may be cut short." : "");
}

void DelimitedReader::require_certain_header() const {
  if (!dialect_.corner_in_doubt) return;
  throw InputError(
      "{}: the header ends with an empty field above values, so either the first or the last column has no "
      "name. Name every column.",
      where());
}

std::string DelimitedReader::where(const TextRecord& row) const {
  return fmt::format("{}:{}", path_.string(), row.line);
}

const Column* TextTable::find(const Names& names) const {
  for (const std::string& name : names) {
    if (const std::optional<size_t> exact = position_of(header, name)) return &columns[*exact];
    for (size_t j = 0; j < header.size(); ++j) {
      if (split_words(folded(header[j]), " _") == split_words(folded(name), " _")) return &columns[j];
    }
  }
  return nullptr;
}

const Column& TextTable::at(const Names& names, const Path& path) const {
  if (const Column* column = find(names)) return *column;
  throw InputError("{}: it has no column '{}'. {}", path.string(), names[0], suggest(names[0], header));
}

TextTable read_text_table(const Path& path) {
  if (position_of({".xlsx", ".xlsm"}, lower_case(path.extension().string()))) return read_workbook(path);
  DelimitedReader reader(path, Bytes::utf8);
  reader.require_certain_header();
  if (reader.header().size() > kMostTableColumns) {
    throw InputError("{}: it has over {}, which only a matrix may have.", path.string(),
                     count_of(kMostTableColumns, "column"));
  }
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
