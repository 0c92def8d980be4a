#pragma once

#include "harness/core/random.hpp"
#include "harness/numerics/float_matrix.hpp"

namespace phenoproof {

/// The points with the shifts between batches removed, by Harmony (Korsunsky et al.) at its first defaults:
/// soft clusters that are made to mix the batches, then a ridge regression on the batch within each.
/// `batches` numbers each point's batch from 0.
FloatMatrix harmonised(const FloatMatrix& points, const Indices& batches, Random random);

}  // namespace phenoproof
