// PENCIL's sparse product on one thread, beside two limits of the processor.

#include <benchmark/benchmark.h>

#include "harness/core/parallel.hpp"
#include "harness/core/random.hpp"
#include "harness/numerics/tiled_matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/benchmarks/product_benchmark.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phenoproof::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Independent multiply-adds, on operands in registers or from the L1 cache. Gives how many floats they took.
template <bool FromCache>
size_t multiply_add(FloatMatrix& operands) {
  constexpr size_t chains = 12;
  const hn::CappedTag<float, 16> d;
  const size_t lanes = hn::Lanes(d);
  const auto factor = hn::Load(d, operands.row(0));
  hn::Vec<decltype(d)> sums[chains];  // NOLINT(modernize-avoid-c-arrays): must stay in registers
#pragma GCC unroll 12
  for (size_t i = 0; i < chains; ++i) sums[i] = hn::Load(d, operands.row(1) + i * lanes);
  for (size_t step = 0; step < 100'000; ++step) {
    const float* const row = operands.row(step % 16);
#pragma GCC unroll 12
    for (size_t i = 0; i < chains; ++i)
      sums[i] = hn::MulAdd(factor, FromCache ? hn::Load(d, row + i * lanes) : factor, sums[i]);
  }
#pragma GCC unroll 12
  for (size_t i = 0; i < chains; ++i) hn::Store(sums[i], d, operands.row(1) + i * lanes);
  return 100'000 * chains * lanes;
}

size_t multiply_add_from(bool cache, FloatMatrix& operands) {
  return cache ? multiply_add<true>(operands) : multiply_add<false>(operands);
}

}  // namespace phenoproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phenoproof {

HWY_EXPORT(multiply_add_from);

namespace {

void count_multiply_adds(benchmark::State& state, size_t each_time) {
  state.counters["flops"] = {2.0 * static_cast<double>(each_time),
                             benchmark::Counter::kIsIterationInvariantRate};
}

void product_limit(benchmark::State& state, bool cache) {
  FloatMatrix operands(16, 192);
  size_t count = 0;
  for ([[maybe_unused]] const auto iteration : state)
    count = HWY_DYNAMIC_DISPATCH(multiply_add_from)(cache, operands);
  count_multiply_adds(state, count);
}

// A tenth of the values are stored.
void product(benchmark::State& state) {
  set_thread_count(1);
  const auto rows = static_cast<size_t>(state.range(0));
  const auto columns = static_cast<size_t>(state.range(1));
  Random random(hash_of(1));
  SparseRows entries(columns);
  for (size_t i = 0; i < rows; ++i)
    entries.append({random.subset(columns, columns / 10), std::vector<float>(columns / 10, 1)});
  const TiledMatrix sparse(entries);
  const FloatMatrix dense(columns, static_cast<size_t>(state.range(2)));
  FloatMatrix result(rows, dense.width());
  for ([[maybe_unused]] const auto iteration : state) sparse.multiply(dense, result);
  count_multiply_adds(state, entries.stored() * dense.width());
}

BENCHMARK_CAPTURE(product_limit, registers, false);
BENCHMARK_CAPTURE(product_limit, cache, true);
BENCHMARK(product)
    ->Args({6350, 2000, 208})
    ->Args({2000, 6350, 208})
    ->Args({6350, 2000, 8})
    ->Args({6350, 100, 208})
    ->Args({100, 6350, 208})
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace phenoproof
#endif
