#include <benchmark/benchmark.h>

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/core/random.hpp"
#include "harness/numerics/cox.hpp"
#include "harness/numerics/dense_vectors.hpp"
#include "harness/numerics/lasso_cox.hpp"
#include "harness/numerics/ordinal_lasso.hpp"

namespace phenoproof {
namespace {

// Genes share ten programmes, as real ones do, which is what slows coordinate descent.
constexpr size_t kProgrammes = 10;

Numbers normal_draws(size_t count, Random& random) {
  Numbers draws(count);
  for (double& draw : draws) draw = random.normal();
  return draws;
}

Indices dealt_folds(size_t count, uint32_t folds) {
  Indices dealt = all_indices(count);
  for (uint32_t& fold : dealt) fold %= folds;
  return dealt;
}

// The first ten genes set the hazard, and times are tied by the month.
struct SimulatedTumours {
  SimulatedTumours(size_t patients, size_t count) {
    Random random(hash_of(1));
    std::vector<Numbers> programmes;
    for (size_t k = 0; k < kProgrammes; ++k) programmes.push_back(normal_draws(patients, random));
    Numbers risks(patients);
    for (size_t j = 0; j < count; ++j) {
      genes.push_back(normal_draws(patients, random));
      add_multiple(genes.back(), random.normal(), programmes[j % kProgrammes]);
      if (j < 10) add_multiple(risks, 0.25, genes.back());
    }
    for (const double risk : risks) {
      const double death = -40 * std::log(1 - random.uniform()) / std::exp(risk);
      const double censoring = 120 * random.uniform();
      survival.times.push_back(std::ceil(std::min(death, censoring)));
      survival.events.push_back(death < censoring);
    }
  }

  std::vector<Numbers> genes;
  Survival survival;
};

// Logged counts, about an eighth of them above zero. A fifth of the genes follow a blurred copy of the four
// states.
struct SimulatedStates {
  SimulatedStates(size_t cells, size_t genes) : ranks(dealt_folds(cells, 4)) {
    Random random(hash_of(2));
    const Numbers levels = normal_draws(genes, random);
    const Numbers trends = normal_draws(genes, random);
    const Numbers loadings = normal_draws(genes, random);
    SparseRows rows(genes);
    for (const uint32_t rank : ranks) {
      const Numbers programmes = normal_draws(kProgrammes, random);
      const double position = rank - 1.5 + 0.7 * random.normal();
      const double depth = std::exp(0.4 * random.normal());
      SparseRow row;
      for (size_t j = 0; j < genes; ++j) {
        const double log_rate = 1.3 * levels[j] - 2.7 + 0.5 * loadings[j] * programmes[j % kProgrammes] +
                                (j % 5 == 0 ? 0.2 * trends[j] * position : 0);
        const uint32_t count = random.negative_binomial(depth * std::exp(log_rate), 0.2);
        if (count > 0) row.add(j, static_cast<float>(std::log1p(4 * count / depth)));
      }
      rows.append(row);
    }
    matrix = Matrix(std::move(rows));
  }

  Indices ranks;
  Matrix matrix;
};

// Each runs on one thread. The arguments are the numbers of patients or cells, and of genes.
void cox_screen(benchmark::State& state) {
  set_thread_count(1);
  const SimulatedTumours tumours(static_cast<size_t>(state.range(0)), static_cast<size_t>(state.range(1)));
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(screen_cox(tumours.genes, tumours.survival));
}

void lasso_cox_ten_folds(benchmark::State& state) {
  set_thread_count(1);
  const SimulatedTumours tumours(static_cast<size_t>(state.range(0)), static_cast<size_t>(state.range(1)));
  const Indices folds = dealt_folds(tumours.survival.times.size(), 10);
  for ([[maybe_unused]] const auto iteration : state) {
    const LassoCoxPath path = fit_lasso_cox(tumours.genes, tumours.survival);
    benchmark::DoNotOptimize(
        cross_validate_lasso_cox(tumours.genes, tumours.survival, folds, path.penalties));
  }
}

void ordinal_lasso_five_folds(benchmark::State& state) {
  set_thread_count(1);
  const SimulatedStates cells(static_cast<size_t>(state.range(0)), static_cast<size_t>(state.range(1)));
  const Indices folds = dealt_folds(cells.ranks.size(), 5);
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(fit_ordinal_lasso(cells.matrix, cells.ranks, folds));
}

BENCHMARK(cox_screen)->Args({300, 5000})->Unit(benchmark::kMillisecond);
BENCHMARK(lasso_cox_ten_folds)
    ->Args({300, 40})
    ->Args({1000, 300})
    ->Args({300, 5000})
    ->Unit(benchmark::kMillisecond);
BENCHMARK(ordinal_lasso_five_folds)->Args({2600, 3000})->Args({26'000, 3000})->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace phenoproof
