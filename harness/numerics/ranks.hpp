#pragma once

#include <vector>

#include "harness/core/indices.hpp"

namespace phenoproof {

using Numbers = std::vector<double>;

/// From 1; ties share their mean rank.
Numbers average_ranks(const Numbers& values);

/// Interpolated as R does by default. NaN values are left out, and no values give NaN.
double quantile(Numbers values, double probability);
inline double median(Numbers values) { return quantile(std::move(values), 0.5); }

/// NaN values are left out, and no values give NaN.
double mean(const Numbers& values);

/// Element by element.
Numbers differences(Numbers first, const Numbers& second);

/// Over n - 1; zero for fewer than two values.
double variance(const Numbers& values);

}  // namespace phenoproof
