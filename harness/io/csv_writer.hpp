#pragma once

#include <string>
#include <string_view>

namespace phenoproof {

/// Builds CSV text. Text that a spreadsheet would run as a formula gains a leading apostrophe.
class CsvWriter {
 public:
  CsvWriter& add(std::string_view text);
  /// In the shortest form that reads back the same. NaN is left empty.
  CsvWriter& add(double number);
  CsvWriter& add(float number);
  CsvWriter& add(size_t number);
  /// The fields of an unfinished row.
  CsvWriter& add(const CsvWriter& fields);

  template <class... Fields>
  void row(const Fields&... fields) {
    (add(fields), ...);
    end_row();
  }
  void end_row() { text_.back() = '\n'; }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// A text field as it was before CsvWriter protected it.
std::string_view unprotected(std::string_view field);

/// One gzip member. Members may be joined into one file.
std::string gzip(std::string_view bytes);

}  // namespace phenoproof
