#pragma once

#include <array>
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Pearson's r after centring both within each group; no groups means one. NaN if either is constant.
double pearson(const Numbers& x, const Numbers& y, const Indices& groups = {});

/// The same on ranks.
double spearman(const Numbers& x, const Numbers& y, const Indices& groups = {});

/// Pearson's r of each of many vectors with one, in a single pass over each.
Numbers pearson_with_each(const std::vector<Numbers>& vectors, const Numbers& y);

enum class Correlation { pearson, spearman };

/// A correlation whose observations are sorted once, so that each reweighting costs a few passes. Pairs with
/// a NaN are left out.
class WeightedCorrelation {
 public:
  WeightedCorrelation(Correlation kind, const Numbers& x, const Numbers& y, const Indices& groups);

  /// Of the observations, each repeated as often as its weight says.
  double operator()(const Numbers& weights) const;

 private:
  Indices known_;
  std::array<Numbers, 2> values_;
  /// Empty for Pearson's.
  std::array<Indices, 2> orders_;
  Indices groups_;
};

}  // namespace phenoproof
