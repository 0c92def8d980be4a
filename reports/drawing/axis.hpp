#pragma once

#include "harness/core/text.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// A range of numbers or, if it has categories, a place for each from 0.
struct Axis {
  std::string title = {};
  double low = 0;
  double high = 1;
  Names categories = {};
  /// The categories are genes.
  bool italic = false;
  bool whole_numbers = false;
  bool has_ticks = true;

  /// From 0 at `low` to 1 at `high`.
  double share(double value) const { return (value - low) / (high - low); }
};

/// Takes in all the values that are not NaN, with a little room at each end.
Axis axis_around(std::string title, const Numbers& values);
/// The same, but starting at zero exactly.
Axis axis_from_zero(std::string title, const Numbers& values);
Axis axis_of(Names categories, std::string title = "");

struct Ticks {
  Numbers values;
  Names labels;
};

/// At most so many round numbers of the range.
Ticks round_ticks(const Axis& axis, size_t most);

/// With a true minus sign and separated thousands.
std::string figure_number(double value, int decimals);

}  // namespace phenoproof
