#include "harness/io/workbook.hpp"

#include <zip.h>
#include <chrono>
#include <cmath>
#include <pugixml.hpp>

#include "harness/core/error.hpp"
#include "harness/core/unicode.hpp"

namespace phenoproof {
namespace {

constexpr size_t kMostMegabytesInPart = 512;
// Deflate cannot shrink anything further.
constexpr size_t kGreatestExpansion = 1100;
constexpr size_t kMostColumns = 16'384;
constexpr size_t kMostCells = 20'000'000;

class Archive {
 public:
  explicit Archive(const Path& path)
      : path_(path), zip_(zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard) {
    if (!zip_) fail();
  }

  // Empty if there is no such part.
  pugi::xml_document part(const std::string& name) const {
    pugi::xml_document document;
    zip_stat_t stat;
    if (zip_stat(zip_.get(), name.c_str(), 0, &stat) != 0) return document;
    if (stat.size > kMostMegabytesInPart << 20U || stat.size / kGreatestExpansion > file_size(path_))
      refuse_size();
    std::string bytes(stat.size, '\0');
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(zip_.get(), name.c_str(), 0),
                                                                 zip_fclose);
    // Reading past the end is what verifies the checksum.
    if (!file || zip_fread(file.get(), bytes.data(), bytes.size() + 1) != std::ssize(bytes) ||
        !document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_ws_pcdata_single))
      fail();
    return document;
  }

  [[noreturn]] void fail() const {
    throw InputError("{}: this is not an .xlsx workbook, or it is damaged or encrypted. Save it again.",
                     path_.string());
  }

  [[noreturn]] void refuse_size() const {
    throw InputError("{}: it unpacks to over {} MB, {} times its size or {}. Save it as CSV.", path_.string(),
                     kMostMegabytesInPart, kGreatestExpansion, count_of(kMostCells, "cell"));
  }

  const Path& path() const { return path_; }

 private:
  Path path_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_;
};

// Some writers give every element a namespace prefix.
std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view own = child.name();
    if (own.substr(own.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

pugi::xml_node first_child(pugi::xml_node parent, std::string_view name) {
  const std::vector<pugi::xml_node> found = children(parent, name);
  return found.empty() ? pugi::xml_node() : found[0];
}

// Text with mixed formatting comes in runs.
std::string text_in(pugi::xml_node item) {
  std::string text = first_child(item, "t").child_value();
  for (const pugi::xml_node run : children(item, "r")) text += first_child(run, "t").child_value();
  // Excel's spelling of a carriage return.
  constexpr std::string_view escaped = "_x000D_";
  std::string plain;
  for (size_t at = 0, end = 0; at <= text.size(); at = end + escaped.size()) {
    end = std::min(text.find(escaped, at), text.size());
    plain.append(text, at, end - at);
  }
  return plain;
}

std::string first_sheet(const Archive& archive, const pugi::xml_document& workbook) {
  const pugi::xml_document links = archive.part("xl/_rels/workbook.xml.rels");
  for (const pugi::xml_node sheet : children(first_child(workbook.document_element(), "sheets"), "sheet")) {
    if (lower_case(sheet.attribute("state").value()).ends_with("hidden")) continue;
    const std::string target = links.document_element()
                                   .find_child_by_attribute("Id", sheet.attribute("r:id").value())
                                   .attribute("Target")
                                   .value();
    return target.starts_with('/') ? target.substr(1) : "xl/" + target;
  }
  archive.fail();
}

bool shows_date(std::string_view format) {
  // Letters in quotes and brackets, and after a backslash, are not part of the pattern.
  for (size_t at = 0; at < format.size(); ++at) {
    const char letter = format[at];
    if (std::string_view("dDyY").contains(letter)) return true;
    if (letter == '"' || letter == '[')
      at = std::min(format.find(letter == '[' ? ']' : '"', at + 1), format.size());
    if (letter == '\\') ++at;
  }
  return false;
}

std::vector<bool> date_styles(const Archive& archive) {
  const pugi::xml_document styles = archive.part("xl/styles.xml");
  std::map<unsigned, bool> is_date{{14, true}, {15, true}, {16, true}, {17, true}, {22, true}};
  for (const pugi::xml_node format : children(first_child(styles.document_element(), "numFmts"), "numFmt"))
    is_date[format.attribute("numFmtId").as_uint()] = shows_date(format.attribute("formatCode").value());
  std::vector<bool> dates;
  for (const pugi::xml_node style : children(first_child(styles.document_element(), "cellXfs"), "xf"))
    dates.push_back(is_date[style.attribute("numFmtId").as_uint()]);
  return dates;
}

std::string as_date(double serial, bool from_1904) {
  using namespace std::chrono;
  const seconds since(std::llround(serial * 86'400));
  const year_month_day date(sys_days(from_1904 ? 1904y / 1 / 1 : 1899y / 12 / 30) + floor<days>(since));
  const hh_mm_ss time(since - floor<days>(since));
  std::string day =
      fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
  if (time.to_duration() == 0s) return day;
  return fmt::format("{} {:02}:{:02}:{:02}", day, time.hours().count(), time.minutes().count(),
                     time.seconds().count());
}

// As "B7" gives them, from 1, or 0 for a part that is not there.
struct CellPlace {
  size_t column = 0;
  size_t row = 0;

  explicit CellPlace(const char* name) {
    for (; *name >= 'A' && *name <= 'Z' && column <= kMostColumns; ++name)
      column = column * 26 + static_cast<size_t>(*name - 'A' + 1);
    row = std::strtoul(name, nullptr, 10);
  }
};

// The rows that hold anything, by their number.
using SheetRows = std::map<size_t, Names>;

class SheetReader {
 public:
  explicit SheetReader(const Path& path) : archive_(path), is_date_(date_styles(archive_)) {
    const pugi::xml_document strings = archive_.part("xl/sharedStrings.xml");
    for (const pugi::xml_node item : children(strings.document_element(), "si"))
      shared_.push_back(text_in(item));
  }

  SheetRows read() && {
    const pugi::xml_document workbook = archive_.part("xl/workbook.xml");
    uncalculated_ = first_child(workbook.document_element(), "calcPr").attribute("fullCalcOnLoad").as_bool();
    from_1904_ = first_child(workbook.document_element(), "workbookPr").attribute("date1904").as_bool();
    const pugi::xml_document sheet = archive_.part(first_sheet(archive_, workbook));
    size_t number = 0;
    for (const pugi::xml_node row : children(first_child(sheet.document_element(), "sheetData"), "row")) {
      number = std::max<size_t>(row.attribute("r").as_uint(), number + 1);
      size_t column = 0;
      for (const pugi::xml_node cell : children(row, "c")) {
        const size_t named = CellPlace(cell.attribute("r").value()).column;
        column = named > 0 ? named : column + 1;
        put(number, column, tidied(value_of(cell)));
      }
    }
    for (const pugi::xml_node merged :
         children(first_child(sheet.document_element(), "mergeCells"), "mergeCell"))
      fill_down(merged.attribute("ref").value());
    return std::move(rows_);
  }

 private:
  std::string value_of(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").value();
    const pugi::xml_node value = first_child(cell, "v");
    if (type == "inlineStr") return text_in(first_child(cell, "is"));
    const bool no_value =
        value.text().empty() || (uncalculated_ && value.text().get() == std::string_view("0"));
    if (no_value && type != "str" && !first_child(cell, "f").empty()) {
      throw InputError(
          "{}: the formula in {} was saved without its value. Open the workbook and save it again.",
          archive_.path().string(), cell.attribute("r").value());
    }
    if (value.text().empty()) return "";
    if (type == "b") return value.text().as_bool() ? "TRUE" : "FALSE";
    if (type == "s") {
      if (value.text().as_ullong() >= shared_.size()) archive_.fail();
      return shared_[value.text().as_ullong()];
    }
    const std::optional<double> number =
        type.empty() || type == "n" ? parse_number(value.child_value()) : std::nullopt;
    if (!number) return value.child_value();
    const size_t style = cell.attribute("s").as_uint();
    if (style < is_date_.size() && is_date_[style] && *number >= 0 && *number < 3e6)
      return as_date(*number, from_1904_);
    // A spreadsheet shows 15 digits, and stores 0.1 as 0.10000000000000001.
    return fmt::format("{:.15g}", *number);
  }

  void put(size_t row, size_t column, std::string value) {
    if (column > kMostColumns) archive_.fail();
    if (value.empty()) return;
    Names& values = rows_[row];
    width_ = std::max(width_, column);
    // Shared and merged text can be repeated far beyond the size of the sheet.
    bytes_ += value.size();
    if (rows_.size() * width_ > kMostCells || bytes_ > kMostMegabytesInPart << 20U) archive_.refuse_size();
    values.resize(std::max(values.size(), column));
    values[column - 1] = std::move(value);
  }

  // A value that is merged over several rows is meant for each.
  void fill_down(const std::string& range) {
    const CellPlace first(range.c_str());
    const CellPlace last(range.c_str() + (range.find(':') + 1));
    auto row = rows_.find(first.row);
    if (row == rows_.end() || first.column == 0 || first.column > row->second.size()) return;
    const std::string& value = row->second[first.column - 1];
    for (++row; row != rows_.end() && row->first <= last.row && !value.empty(); ++row) {
      if (first.column <= row->second.size() && !row->second[first.column - 1].empty()) return;
      put(row->first, first.column, value);
    }
  }

  Archive archive_;
  std::vector<bool> is_date_;
  Names shared_;
  bool from_1904_ = false;
  /// XlsxWriter then gives each formula the value 0.
  bool uncalculated_ = false;
  SheetRows rows_;
  size_t width_ = 0;
  size_t bytes_ = 0;
};

SheetRows::const_iterator find_header(const SheetRows& rows) {
  std::vector<size_t> margins;
  std::vector<size_t> widths;
  for (const auto& [number, row] : rows) {
    margins.push_back(static_cast<size_t>(std::ranges::find_if_not(row, &std::string::empty) - row.begin()));
    widths.push_back(row.size());
  }
  const size_t margin = pick(margins, order_of(margins))[(margins.size() - 1) / 2];
  const size_t typical = pick(widths, order_of(widths))[widths.size() / 2] - margin;
  const auto header = std::ranges::find_if(rows, [&](const auto& row) {
    const size_t filled = row.second.size() - static_cast<size_t>(std::ranges::count(row.second, ""));
    // The corner above the rows' names may be empty.
    const bool lacks_corner = margin + 1 + filled == row.second.size() && row.second[margin].empty();
    return !is_title_width(filled + (lacks_corner && filled + 1 >= typical ? 1 : 0), typical);
  });
  return header != rows.end() ? header : rows.begin();
}

}  // namespace

TextTable read_workbook(const Path& path) {
  const SheetRows rows = SheetReader(path).read();
  if (rows.empty()) throw InputError("{}: its first sheet is empty.", path.string());
  const auto header = find_header(rows);
  size_t width = 0;
  for (auto row = header; row != rows.end(); ++row) width = std::max(width, row->second.size());
  TextTable table;
  for (size_t j = 0; j < width; ++j) {
    Names values;
    for (auto row = std::next(header); row != rows.end(); ++row)
      values.push_back(j < row->second.size() && !means_missing(row->second[j]) ? row->second[j] : "");
    const std::string name = j < header->second.size() ? header->second[j] : "";
    Column column(values);
    if (name.empty() && column.levels().empty()) continue;
    table.header.push_back(name);
    table.columns.push_back(std::move(column));
  }
  return table;
}

}  // namespace phenoproof
