#pragma once

#include <map>
#include <string>

#include "harness/core/indices.hpp"
#include "harness/core/text.hpp"

namespace phenoproof {

/// A column of text. Its levels are sorted and all in use, so equal columns are equal in every field.
class Column {
 public:
  Column() = default;
  /// Levels are trimmed. kAbsent and empty text are missing.
  Column(const Names& levels, Indices codes);
  explicit Column(const Names& values) : Column(values, all_indices(values.size())) {}

  size_t size() const { return codes_.size(); }
  const Names& levels() const { return levels_; }
  /// Each row's level, or kAbsent.
  const Indices& codes() const { return codes_; }
  bool missing(size_t row) const { return codes_[row] == kAbsent; }
  /// Empty when missing.
  const std::string& operator[](size_t row) const;

  /// kAbsent gives a missing value.
  Column select(const Indices& rows) const;
  /// For each of the names, the first row that holds it, or kAbsent.
  Indices rows_of(const Column& names) const;

 private:
  Names levels_;
  Indices codes_;
};

/// Metadata columns by name.
using Table = std::map<std::string, Column>;

Names column_names(const Table& table);

/// Whether a value written in a study names a value in a file: letter case and the spelling of a number
/// (1 and 1.0) differ between the programs that write tables.
bool same_label(std::string_view a, std::string_view b);

/// Whether text is one of the ways that R, pandas and spreadsheets write a missing value.
bool means_missing(std::string_view text);

}  // namespace phenoproof
