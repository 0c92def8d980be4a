#include <benchmark/benchmark.h>

#include "harness/core/parallel.hpp"
#include "harness/numerics/forest.hpp"

namespace phenoproof {
namespace {

// Three features that each tell the classes apart a little. Every benchmark runs on one thread.
struct ForestRows {
  explicit ForestRows(size_t count) : features(count, 3) {
    set_thread_count(1);
    Random random(hash_of(count));
    for (size_t i = 0; i < count; ++i) {
      positive.push_back(random.uniform() < 0.6);
      for (size_t j = 0; j < 3; ++j)
        features.row(i)[j] = static_cast<float>(random.normal() + (positive[i] ? 1 : 0));
    }
  }

  FloatMatrix features;
  std::vector<bool> positive;
};

// 100 trees. The argument is the number of features per split.
void forest_growing(benchmark::State& state) {
  const ForestRows rows(5644);
  const ForestOptions options{.features_per_split = static_cast<size_t>(state.range(0))};
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(grow_forest(rows.features, rows.positive, options, Random(hash_of(1))));
}

void forest_scoring(benchmark::State& state) {
  const ForestRows rows(5644);
  const ForestRows scored(250'000);
  const Forest forest =
      grow_forest(rows.features, rows.positive, {.features_per_split = 3}, Random(hash_of(1)));
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(forest_probabilities(forest, scored.features));
}

// MANAscore's grid for one patient.
void forest_search(benchmark::State& state) {
  const ForestRows rows(1845);
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(search_forests(rows.features, rows.positive, stratified_folds(rows.positive, 10),
                                            {1, 2, 3}, {100, 500, 1000, 2000, 2500}, Random(hash_of(1))));
  }
}

BENCHMARK(forest_growing)->Arg(1)->Arg(3)->Unit(benchmark::kMillisecond);
BENCHMARK(forest_scoring)->Unit(benchmark::kMillisecond);
BENCHMARK(forest_search)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace phenoproof
