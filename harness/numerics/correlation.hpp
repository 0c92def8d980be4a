#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Pearson's r after centring both within each group; no groups means one. NaN if either is constant.
double pearson(const Numbers& x, const Numbers& y, const Indices& groups = {});

/// The same on ranks.
double spearman(const Numbers& x, const Numbers& y, const Indices& groups = {});

/// Pearson's r of each of many vectors with one, in a single pass over each.
Numbers pearson_with_each(const std::vector<Numbers>& vectors, const Numbers& y);

using Correlate = double(const Numbers& x, const Numbers& y, const Indices& groups);

/// A correlation of the observations, each repeated as often as its weight says.
double resampled(Correlate* correlate, const Numbers& x, const Numbers& y, const Indices& groups,
                 const Numbers& weights);

}  // namespace phenoproof
