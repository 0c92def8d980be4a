#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

enum class Adjustment { holm, benjamini_hochberg };

/// As R's `p.adjust`. NaN stays NaN, and does not count as a test.
Numbers adjust_p_values(const Numbers& p_values, Adjustment adjustment);

/// The t that a Student variable exceeds in size with probability `level`.
double student_critical_value(double level, double degrees_of_freedom);

}  // namespace phenoproof
