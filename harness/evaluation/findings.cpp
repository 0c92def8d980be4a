#include "harness/evaluation/findings.hpp"

#include <cmath>

#include "harness/numerics/intervals.hpp"
#include "harness/numerics/rank_tests.hpp"

namespace phenoproof {

Finding normal_finding(double value, double variance, size_t n) {
  if (std::isnan(value) || std::isnan(variance)) return {.value = value, .n = n, .status = "undefined"};
  if (variance < 1e-20)
    return {.value = value, .p = std::abs(value) < 1e-12 ? 1 : kMissing, .n = n, .status = "no_variance"};
  const Interval interval = normal_interval(value, std::sqrt(variance));
  return {.value = value,
          .ci_low = interval.low,
          .ci_high = interval.high,
          .p = two_sided_normal_p(value / std::sqrt(variance)),
          .n = n};
}

}  // namespace phenoproof
