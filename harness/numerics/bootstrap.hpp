#pragma once

#include <functional>

#include "harness/core/random.hpp"
#include "harness/numerics/intervals.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Which observations are drawn together, and among which others.
struct Clusters {
  /// Each observation's cluster, from 0.
  Indices of_observation;
  /// The clusters of each stratum. A draw keeps each stratum's size.
  std::vector<Indices> strata;
};

/// A statistic of the observations, given how often each was drawn.
using WeightedStatistic = std::function<double(const Numbers& weights)>;

/// The statistic on each draw.
Numbers bootstrap(const Clusters& clusters, size_t draws, const Random& random,
                  const WeightedStatistic& statistic);

/// The middle 95% of the draws on which the statistic is defined.
Interval percentile_interval(const Numbers& draws);

}  // namespace phenoproof
