#pragma once

#include "harness/data/table.hpp"

namespace phenoproof {

/// Reads the numbers of one table or column, with decimal points or decimal commas.
class NumberReader {
 public:
  std::optional<double> read(std::string_view text);

  /// Throws if a comma that was read might separate thousands. Call it after the last number.
  void check_commas(std::string_view where) const;

 private:
  std::string first_with_point_;
  std::string first_with_comma_;
  bool commas_are_decimal_ = false;
};

/// Each row's number, or NaN where it is missing. `where` names the column in an error.
std::vector<double> numbers_in(const Column& column, std::string_view where);

/// A column's levels, or none if it holds numbers, or mostly numbers.
Names categories_of(const Column& column);

/// A column as one indicator for each of `categories` or, if there are none, as its numbers. Missing is NaN.
std::vector<std::vector<double>> as_predictors(const Column& column, const Names& categories,
                                               std::string_view where);

}  // namespace phenoproof
