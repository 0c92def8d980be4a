#pragma once

#include "harness/data/table.hpp"

namespace phenoproof {

/// Reads the numbers of one table or column, with decimal points or decimal commas.
class NumberReader {
 public:
  /// Set `points_may_group` where the file's writer would put a point between thousands.
  explicit NumberReader(bool points_may_group = false) : points_are_decimal_(!points_may_group) {}

  std::optional<double> read(std::string_view text);

  /// A decimal mark whose further numbers need not pass through read(), or 0.
  char settled_mark() const;
  /// Takes in what another reader saw further on in the same table.
  void add(const NumberReader& later);

  /// Throws if a comma or point that was read might separate thousands. Call it after the last number.
  void check_commas(std::string_view where) const;

 private:
  std::string first_with_point_;
  std::string first_with_comma_;
  bool points_are_decimal_;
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
