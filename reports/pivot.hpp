#pragma once

#include <map>

#include "harness/core/text.hpp"

namespace phenoproof {

/// A table filled cell by cell. Rows and columns stand in the order that they are first used, with the rows
/// of one first heading together.
class Pivot {
 public:
  explicit Pivot(Names row_headings) : row_headings_(std::move(row_headings)) {}

  void set(const Names& row, const std::string& column, const std::string& text);
  /// With the header first.
  std::vector<Names> table() const;

 private:
  Names row_headings_;
  Names columns_;
  std::vector<Names> rows_;
  std::map<Names, std::map<std::string, std::string>> cells_;
};

}  // namespace phenoproof
