#include <benchmark/benchmark.h>

#include "harness/core/parallel.hpp"
#include "harness/numerics/bootstrap.hpp"
#include "harness/numerics/roc.hpp"

namespace phenoproof {
namespace {

// An AUC's interval from 2,000 stratified draws, on one thread. The argument is the number of observations.
void auc_bootstrap(benchmark::State& state) {
  set_thread_count(1);
  Random random(hash_of(1));
  Clusters clusters{all_indices(static_cast<size_t>(state.range(0))), std::vector<Indices>(2)};
  Numbers scores;
  std::vector<bool> positive;
  for (const uint32_t i : clusters.of_observation) {
    clusters.strata[i % 2].push_back(i);
    positive.push_back(i % 2 == 1);
    scores.push_back(random.normal() + i % 2);
  }
  for ([[maybe_unused]] const auto iteration : state) {
    const RankedScores ranked(scores, positive);
    benchmark::DoNotOptimize(percentile_interval(
        bootstrap(clusters, 2000, random, [&](const Numbers& weights) { return ranked.auc(weights); })));
  }
}

BENCHMARK(auc_bootstrap)->Arg(50)->Arg(500)->Arg(5000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace phenoproof
