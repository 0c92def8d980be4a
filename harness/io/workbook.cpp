#include "harness/io/workbook.hpp"

#include <zip.h>
#include <cctype>
#include <pugixml.hpp>

#include "harness/core/error.hpp"

namespace phenoproof {
namespace {

constexpr size_t kMostBytesInPart = size_t{1} << 30U;
constexpr size_t kMostColumns = 16'384;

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
    if (stat.size > kMostBytesInPart)
      throw InputError("{}: a sheet of over 1 GB cannot be read. Save it as CSV.", path_.string());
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
    throw InputError("{}: this is not an .xlsx workbook, or it is damaged or encrypted.", path_.string());
  }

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
  return text;
}

std::string first_sheet(const Archive& archive) {
  const pugi::xml_document workbook = archive.part("xl/workbook.xml");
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

std::string value_of(pugi::xml_node cell, const Names& shared, const Archive& archive) {
  const std::string_view type = cell.attribute("t").value();
  const pugi::xml_node value = first_child(cell, "v");
  if (type == "inlineStr") return text_in(first_child(cell, "is"));
  if (value.empty()) return "";
  if (type == "b") return value.text().as_bool() ? "TRUE" : "FALSE";
  if (type == "s") {
    if (value.text().as_ullong() >= shared.size()) archive.fail();
    return shared[value.text().as_ullong()];
  }
  // A spreadsheet shows 15 digits, and stores 0.1 as 0.10000000000000001.
  const std::optional<double> number =
      type.empty() || type == "n" ? parse_number(value.child_value()) : std::nullopt;
  return number ? fmt::format("{:.15g}", *number) : value.child_value();
}

Names read_row(pugi::xml_node row, const Names& shared, const Archive& archive) {
  Names values;
  size_t column = 0;
  for (const pugi::xml_node cell : children(row, "c")) {
    size_t named = 0;
    for (const char* letter = cell.attribute("r").value();
         *letter >= 'A' && *letter <= 'Z' && named <= kMostColumns; ++letter)
      named = named * 26 + static_cast<size_t>(*letter - 'A' + 1);
    column = named > 0 ? named : column + 1;
    if (column > kMostColumns) archive.fail();
    const std::string value(trim(value_of(cell, shared, archive)));
    if (value.empty()) continue;
    values.resize(std::max(values.size(), column));
    values[column - 1] = value;
  }
  return values;
}

size_t count_filled(const Names& row) {
  return row.size() - static_cast<size_t>(std::count(row.begin(), row.end(), ""));
}

}  // namespace

TextTable read_workbook(const Path& path) {
  const Archive archive(path);
  Names shared;
  const pugi::xml_document strings = archive.part("xl/sharedStrings.xml");
  for (const pugi::xml_node item : children(strings.document_element(), "si"))
    shared.push_back(text_in(item));
  std::vector<Names> rows;
  size_t width = 0;
  const pugi::xml_document sheet = archive.part(first_sheet(archive));
  for (const pugi::xml_node row : children(first_child(sheet.document_element(), "sheetData"), "row")) {
    if (Names values = read_row(row, shared, archive); !values.empty())
      width = std::max(width, rows.emplace_back(std::move(values)).size());
  }
  if (rows.empty()) throw InputError("{}: its first sheet is empty.", path.string());
  const auto wide =
      std::find_if(rows.begin(), rows.end(), [](const Names& row) { return count_filled(row) > 1; });
  const auto header = wide != rows.end() ? wide : rows.begin();
  TextTable table;
  for (size_t j = 0; j < width; ++j) {
    Names values;
    for (auto row = header + 1; row != rows.end(); ++row)
      values.push_back(j < row->size() && !means_missing((*row)[j]) ? (*row)[j] : "");
    const std::string name = j < header->size() ? (*header)[j] : "";
    if (name.empty() && count_filled(values) == 0) continue;
    table.header.push_back(name);
    table.columns.emplace_back(values);
  }
  return table;
}

}  // namespace phenoproof
