#include <benchmark/benchmark.h>

#include "harness/core/random.hpp"
#include "methods/centroid/elimination.hpp"

namespace phenoproof {
namespace {

// A whole path at the published size: 209 genes, and 133 samples against 39. The argument is 1 for
// leave-one-out.
void centroid_elimination(benchmark::State& state) {
  Random random(hash_of(1));
  std::vector<bool> positive(133, true);
  positive.resize(172, false);
  std::vector<Numbers> genes(209, Numbers(positive.size()));
  for (Numbers& gene : genes) {
    const double level = 8 + 2 * random.normal();
    for (double& value : gene) value = level + random.normal();
  }
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(
        centroid::eliminate_genes(genes, positive, {.leave_one_out = state.range(0) == 1}));
}

BENCHMARK(centroid_elimination)->Arg(0)->Arg(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace phenoproof
