#include "harness/io/csv_writer.hpp"

#include <fmt/compile.h>
#include <libdeflate.h>

#include <cmath>
#include <memory>

namespace phenoproof {

CsvWriter& CsvWriter::add(std::string_view text) {
  const bool quoted = text.find_first_of(",\"\r\n;\t") != std::string_view::npos;
  if (quoted) text_ += '"';
  if (text.find_first_of("=+-@\t\r'") == 0) text_ += '\'';
  for (const char letter : text) text_.append(letter == '"' ? 2 : 1, letter);
  text_ += quoted ? "\"," : ",";
  return *this;
}

CsvWriter& CsvWriter::add(double number) {
  text_ += std::isnan(number) ? "," : fmt::format(FMT_COMPILE("{},"), number);
  return *this;
}

CsvWriter& CsvWriter::add(float number) {
  text_ += std::isnan(number) ? "," : fmt::format(FMT_COMPILE("{},"), number);
  return *this;
}

CsvWriter& CsvWriter::add(size_t number) {
  text_ += fmt::format(FMT_COMPILE("{},"), number);
  return *this;
}

CsvWriter& CsvWriter::add(const CsvWriter& fields) {
  text_ += fields.text_;
  return *this;
}

std::string_view unprotected(std::string_view field) { return field.substr(field.starts_with('\'') ? 1 : 0); }

std::string gzip(std::string_view bytes) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_gzip_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(
      libdeflate_gzip_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

}  // namespace phenoproof
