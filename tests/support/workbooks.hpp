#pragma once

#include <zip.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace phenoproof {

/// Writes an .xlsx from the XML of its sheet, shared strings, styles, workbook and links, in that order.
/// Those left out are plain ones.
inline void write_workbook(const std::filesystem::path& path, std::vector<std::string> parts) {
  constexpr std::array names{"xl/sheet.xml", "xl/sharedStrings.xml", "xl/styles.xml", "xl/workbook.xml",
                             "xl/_rels/workbook.xml.rels"};
  constexpr std::array plain{"<worksheet/>", "<sst/>", "<styleSheet/>",
                             R"(<workbook><sheets><sheet r:id="a"/></sheets></workbook>)",
                             R"(<Relationships><Relationship Id="a" Target="sheet.xml"/></Relationships>)"};
  while (parts.size() < names.size()) parts.emplace_back(plain.at(parts.size()));
  zip_t* const archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (size_t i = 0; i < names.size(); ++i) {
    zip_file_add(archive, names.at(i), zip_source_buffer(archive, parts[i].data(), parts[i].size(), 0), 0);
    zip_set_file_compression(archive, i, ZIP_CM_STORE, 0);
  }
  zip_close(archive);
}

}  // namespace phenoproof
