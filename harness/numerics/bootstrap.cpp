#include "harness/numerics/bootstrap.hpp"

#include "harness/core/parallel.hpp"

namespace phenoproof {

Numbers bootstrap(const Clusters& clusters, size_t draws, const Random& random,
                  const WeightedStatistic& statistic) {
  size_t cluster_count = 0;
  for (const Indices& stratum : clusters.strata) cluster_count += stratum.size();
  Numbers values(draws);
  parallel_blocks(draws, 100, [&](const Block& block) {
    Random stream = random.child(block.index);
    Indices drawn(cluster_count);
    Numbers weights(clusters.of_observation.size());
    for (size_t draw = block.begin; draw < block.end; ++draw) {
      std::ranges::fill(drawn, 0);
      for (const Indices& stratum : clusters.strata) {
        for (size_t k = 0; k < stratum.size(); ++k) ++drawn[stratum[stream.below(stratum.size())]];
      }
      for (size_t i = 0; i < weights.size(); ++i) weights[i] = drawn[clusters.of_observation[i]];
      values[draw] = statistic(weights);
    }
  });
  return values;
}

Interval percentile_interval(const Numbers& draws) {
  return {quantile(draws, 0.025), quantile(draws, 0.975)};
}

}  // namespace phenoproof
