#pragma once

#include "harness/data/number_reader.hpp"
#include "harness/io/delimited.hpp"
#include "harness/io/text_matrix.hpp"

namespace phenoproof {

struct MatrixRow {
  /// Empty if the first column holds values.
  std::string name;
  SparseRow values;
  /// The columns that hold no values.
  Names others;
};

/// Turns the rows of a text matrix into sparse ones. Several threads may use it at once.
class MatrixRowParser {
 public:
  MatrixRowParser(const DelimitedReader& reader, const Indices& value_columns, MissingValues missing);

  void parse(TextRecord& record, NumberReader& numbers, MatrixRow& row) const;

 private:
  float read_value(std::string_view text, size_t column, const TextRecord& record,
                   NumberReader& numbers) const;

  const DelimitedReader& reader_;
  MissingValues missing_;
  /// For each column, its place among the values or kAbsent, and how many from it on have consecutive places.
  Indices places_;
  Indices runs_;
};

}  // namespace phenoproof
