#pragma once

#include <optional>

#include "harness/data/cohort.hpp"

namespace phenoproof {

/// What a matrix's values look like.
struct ValueProfile {
  float minimum = 0;
  float maximum = 0;
  bool whole_numbers = true;
  /// Some values are negative, and most columns have a mean near 0 and a deviation near 1.
  bool standardised = false;

  /// "decimals from 0 to 8.3".
  std::string describe() const;
};

/// Of a matrix as it was read, whose background is zero.
ValueProfile profile_values(const Matrix& matrix);

/// The scale, where it is plain to see. The base of a logarithm is not: `log` stands for any.
std::optional<Scale> evident_scale(const ValueProfile& profile);

/// By Dataset::log_base. Throws, starting with `where`, unless the base is e, 2 or 10.
Scale scale_of_logs(double base, const std::string& where);

/// Whether treating such values as `declared` would log them twice, or never.
bool contradicts(const ValueProfile& profile, Scale declared);

}  // namespace phenoproof
