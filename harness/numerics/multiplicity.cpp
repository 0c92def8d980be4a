#include "harness/numerics/multiplicity.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace phenoproof {

Numbers adjust_p_values(const Numbers& p_values, Adjustment adjustment) {
  const Indices tests = indices_where(p_values.size(), [&](size_t i) { return !std::isnan(p_values[i]); });
  const Indices ascending = pick(tests, order_of(pick(p_values, tests)));
  const size_t count = tests.size();
  Numbers adjusted = p_values;
  double bound = adjustment == Adjustment::holm ? 0 : 1;
  for (size_t k = 0; k < count; ++k) {
    const auto left = static_cast<double>(count - k);
    if (adjustment == Adjustment::holm) {
      adjusted[ascending[k]] = bound = std::clamp(left * p_values[ascending[k]], bound, 1.0);
    } else {
      const uint32_t test = ascending[count - 1 - k];
      adjusted[test] = bound = std::min(bound, static_cast<double>(count) / left * p_values[test]);
    }
  }
  return adjusted;
}

double student_critical_value(double level, double degrees_of_freedom) {
  return quantile(complement(boost::math::students_t(degrees_of_freedom), level / 2));
}

}  // namespace phenoproof
