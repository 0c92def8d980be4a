#pragma once

#include <span>
#include <utility>

namespace phenoproof {

/// Summed in one fixed order, whatever the vector width.
double dot_product(std::span<const double> first, std::span<const double> second);

/// target += factor * source.
void add_multiple(std::span<double> target, double factor, std::span<const double> source);

/// The position of the first value under the bound, or their number.
size_t first_below(std::span<const float> values, float bound);

std::pair<size_t, size_t> count_above_and_equal(std::span<const double> values, double bound);

}  // namespace phenoproof
