#pragma once

#include <cstdint>
#include <span>

namespace phenoproof {

/// Copies the values that are not zero, with their positions counted from `first`, and gives their number.
/// Both targets need room for all the values.
size_t gather_nonzero(std::span<const float> values, uint32_t first, uint32_t* positions, float* kept);

}  // namespace phenoproof
