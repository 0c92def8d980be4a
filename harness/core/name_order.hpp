#pragma once

#include "harness/core/indices.hpp"
#include "harness/core/text.hpp"

namespace phenoproof {

/// The same as `order_of`, but it reads a name once for every eight bytes that tell it from others, not once
/// a comparison.
Indices order_of_names(const Names& names);

/// Where each of some names first stands among others, or kAbsent. Both lists must be sorted.
Indices positions_among(const Names& names, const Names& others);

}  // namespace phenoproof
