#include <benchmark/benchmark.h>

#include "harness/core/parallel.hpp"
#include "methods/blood_to_tumour/partners.hpp"
#include "methods/blood_to_tumour/ratio_screens.hpp"
#include "methods/blood_to_tumour/ratios.hpp"
#include "methods/blood_to_tumour/target_models.hpp"

namespace phenoproof::blood_to_tumour {
namespace {

// All run on one thread, with as many patients as the published study.
constexpr size_t kBloodPatients = 25;

std::vector<Numbers> uniform_features(size_t count, double highest, Random& random) {
  std::vector<Numbers> features(count, Numbers(kBloodPatients));
  for (Numbers& feature : features)
    std::ranges::generate(feature, [&] { return highest * random.uniform(); });
  return features;
}

// The indicators of the first few of some levels.
CovariateBlock level_indicators(size_t columns, size_t levels, Random& random) {
  CovariateBlock block(columns, Numbers(kBloodPatients));
  for (size_t i = 0; i < kBloodPatients; ++i) {
    if (const uint32_t level = random.below(levels); level < columns) block[level][i] = 1;
  }
  return block;
}

// Six models in 1,000 splits. The arguments are the number of targets and whether to give every statistic.
void blood_targets(benchmark::State& state, ModelChoice choice) {
  set_thread_count(1);
  Random random(hash_of(1));
  const auto count = static_cast<size_t>(state.range(0));
  const double highest = choice == ModelChoice::genes ? 2 : 0.2;
  const std::vector<Numbers> targets = uniform_features(count, highest, random);
  const std::vector<Numbers> blood = uniform_features(count, highest, random);
  const std::vector<CovariateBlock> blocks{level_indicators(1, 2, random), level_indicators(1, 2, random),
                                           uniform_features(1, 80, random), level_indicators(3, 3, random),
                                           level_indicators(2, 3, random)};
  const Splits splits = published_splits(kBloodPatients, {});
  const bool report = state.range(1) != 0;
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(
        fit_targets(targets, blood, all_indices(count), blocks, splits,
                    {.choice = choice, .summarise_losers = report, .test_replicates = report}));
  }
}

void blood_partners(benchmark::State& state) {
  set_thread_count(1);
  Random random(hash_of(1));
  const std::vector<Numbers> targets = uniform_features(11, 0.2, random);
  const std::vector<Numbers> blood = uniform_features(9, 0.2, random);
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(
        choose_partners(targets, blood, Indices(11, kAbsent), all_indices(kBloodPatients), random));
  }
}

// 3,476 ratios with 1,000 permutations.
void blood_ratio_screen(benchmark::State& state, bool against_classes) {
  set_thread_count(1);
  Random random(hash_of(1));
  const std::vector<Ratio> family = ratio_family(9, RatioFamily::published);
  const std::vector<Numbers> inferred = ratio_values(family, uniform_features(9, 0.2, random));
  const std::vector<Numbers> measured = ratio_values(family, uniform_features(9, 0.2, random));
  std::vector<bool> positive(16, true);
  positive.resize(kBloodPatients, false);
  const auto order = [&](size_t /*draw*/) { return random.permutation(kBloodPatients); };
  for ([[maybe_unused]] const auto iteration : state) {
    if (against_classes) {
      benchmark::DoNotOptimize(screen_against_classes(
          inferred, positive, [&](size_t draw) { return pick(positive, order(draw)); }));
    } else {
      benchmark::DoNotOptimize(screen_against_measured(inferred, measured, order));
    }
  }
}

BENCHMARK_CAPTURE(blood_targets, fractions, ModelChoice::fractions)
    ->Args({11, 1})
    ->Args({11, 0})
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(blood_targets, genes, ModelChoice::genes)
    ->Args({10'000, 1})
    ->Args({10'000, 0})
    ->Unit(benchmark::kMillisecond);
BENCHMARK(blood_partners)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(blood_ratio_screen, classes, true)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(blood_ratio_screen, measured, false)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace phenoproof::blood_to_tumour
