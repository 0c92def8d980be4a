#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Pearson's r after centring both within each group; no groups means one. NaN if either is constant.
double pearson(const Numbers& x, const Numbers& y, const Indices& groups = {});

/// The same on ranks.
double spearman(const Numbers& x, const Numbers& y, const Indices& groups = {});

}  // namespace phenoproof
