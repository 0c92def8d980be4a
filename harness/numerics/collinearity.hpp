#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// 1 / (1 - R^2) of each predictor on the others. Infinite if they determine it, and NaN if it is constant.
Numbers variance_inflation(const std::vector<Numbers>& predictors);

}  // namespace phenoproof
