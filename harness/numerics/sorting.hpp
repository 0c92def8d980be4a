#pragma once

#include <cstdint>
#include <span>

namespace phenoproof {

/// Ascending, by vector quicksort. Doubles must not be NaN.
void sort_keys(std::span<uint64_t> keys);
void sort_keys(std::span<double> keys);

}  // namespace phenoproof
