#include "harness/io/dialect.hpp"

#include "harness/core/indices.hpp"
#include "harness/core/text.hpp"

namespace phenoproof {
namespace {

std::string_view undo_quotes(std::string& text, size_t open, size_t close) {
  size_t end = open + 1;
  for (size_t at = end; at < close; ++at) {
    const bool doubled_next = at + 2 < close && text[at + 2] == '"';
    if (at + 1 < close && text[at + 1] == '"' && (text[at] == '"' || (text[at] == '\\' && !doubled_next)))
      ++at;
    text[end++] = text[at];
  }
  return std::string_view(text).substr(open + 1, end - open - 1);
}

struct RowShape {
  size_t width;
  size_t filled;
  size_t margin;
  /// A quoted field does not end at a separator, which speaks against that separator.
  bool torn;
};

std::vector<RowShape> shapes_of(const std::deque<TextRecord>& records, char separator) {
  std::vector<RowShape> shapes;
  std::vector<std::string_view> fields;
  for (TextRecord record : records) {
    const size_t margin = separator == ' ' ? 0 : record.text.find_first_not_of(separator);
    split_fields(record.text, separator, fields);
    const size_t filled = filled_width(fields);
    const bool torn = std::ranges::any_of(fields, [](std::string_view field) {
      return field.starts_with('"') || std::ranges::count(field, '"') % 2 == 1;
    });
    shapes.push_back({fields.size(), filled, std::min(margin, filled), torn});
  }
  return shapes;
}

size_t median_of(std::vector<RowShape> shapes, size_t RowShape::* field) {
  std::ranges::sort(shapes, {}, field);
  return shapes[shapes.size() / 2].*field;
}

struct Reading {
  Dialect dialect;
  /// Twice the rows that it explains, and one more if it parts the header too.
  size_t support = 0;
};

void align_header(const std::vector<RowShape>& shapes, Reading& reading) {
  Dialect& dialect = reading.dialect;
  const RowShape& header = shapes[dialect.header_row];
  size_t aligned = 0;
  size_t shifted = 0;
  size_t wider = 0;
  dialect.margin = header.margin;
  for (size_t row = dialect.header_row + 1; row < shapes.size(); ++row) {
    aligned += shapes[row].width >= header.filled && shapes[row].filled <= header.filled ? 1U : 0U;
    shifted += shapes[row].filled == header.filled + 1 ? 1U : 0U;
    wider += shapes[row].width == header.width + 1 ? 1U : 0U;
    dialect.margin = std::min(dialect.margin, shapes[row].margin);
  }
  if (dialect.header_row + 1 == shapes.size()) dialect.margin = 0;
  // R's row names, beside a last column that is mostly empty.
  const bool mostly_empty = shifted > 0 && shifted <= aligned && wider == aligned + shifted;
  dialect.missing_corner = shifted > aligned || mostly_empty;
  const bool padded = header.width > header.filled && wider == 0;
  dialect.corner_in_doubt = dialect.missing_corner && padded;
  const size_t explained = 1 + (mostly_empty ? wider : std::max(aligned, shifted));
  const auto torn = static_cast<size_t>(std::ranges::count_if(shapes, &RowShape::torn));
  if (torn < explained) reading.support = 2 * (explained - torn) + (header.width > 1 ? 1 : 0);
}

Reading try_separator(const std::deque<TextRecord>& records, char separator) {
  const std::vector<RowShape> shapes = shapes_of(records, separator);
  const size_t margin = std::ranges::min(shapes, {}, &RowShape::margin).margin;
  const size_t typical = std::max(median_of(shapes, &RowShape::filled) - margin,
                                  std::min<size_t>(median_of(shapes, &RowShape::width), 2));
  const auto is_title = [&](size_t row) {
    const std::string& text = records[row].text;
    // R heads a table of one column with a single name.
    const bool lone_name = typical == 2 && shapes[row].width == 1 && !text.starts_with('#') &&
                           (text.starts_with('"') || !text.contains(' '));
    // An empty corner cell below it shows that it is a title after all.
    const bool above_header = row + 1 < shapes.size() && shapes[row + 1].margin > margin;
    return (!lone_name || above_header) && is_title_width(shapes[row].filled - margin, typical);
  };
  Reading reading{{separator}};
  size_t& row = reading.dialect.header_row;
  while (row < records.size() && is_title(row)) ++row;
  if (typical < 2 || row == records.size()) return {};
  align_header(shapes, reading);
  return reading;
}

}  // namespace

std::string_view take_field(std::string& text, size_t& at, char separator) {
  while (text[at] == ' ') ++at;
  const std::string_view whole = text;
  const size_t begin = at;
  const size_t close = text[at] == '"' ? closing_quote(text, at, {&separator, 1}) : std::string::npos;
  const size_t end = std::min(whole.find(separator, close == std::string::npos ? at : close), text.size());
  at = end + 1;
  const bool quoted = close != std::string::npos && trim(whole.substr(close + 1, end - close - 1)).empty();
  return trim(quoted ? undo_quotes(text, begin, close) : whole.substr(begin, end - begin));
}

void split_fields(std::string& text, char separator, std::vector<std::string_view>& fields) {
  fields.clear();
  for (size_t at = 0; at <= text.size() && fields.size() <= kMostFields;)
    fields.push_back(take_field(text, at, separator));
}

size_t filled_width(const std::vector<std::string_view>& fields) {
  size_t width = fields.size();
  while (width > 0 && fields[width - 1].empty()) --width;
  return width;
}

// Commas come after semicolons and tabs because they may be decimal commas.
Dialect detect_dialect(const std::deque<TextRecord>& records) {
  Reading best;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    if (separator == ' ' && best.support > 0) break;
    const Reading reading = try_separator(records, separator);
    if (reading.support > best.support) best = reading;
  }
  return best.dialect;
}

}  // namespace phenoproof
