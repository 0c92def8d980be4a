#include <benchmark/benchmark.h>

#include <cstdlib>

#include "harness/io/text_matrix.hpp"

namespace phenoproof {
namespace {

// Reads the file that PHENOPROOF_TEXT_MATRIX names, on OMP_NUM_THREADS threads.
void text_matrix(benchmark::State& state) {
  const char* const path = std::getenv("PHENOPROOF_TEXT_MATRIX");
  if (path == nullptr) return state.SkipWithError("PHENOPROOF_TEXT_MATRIX names no file");
  for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(read_text_matrix(path));
}

BENCHMARK(text_matrix)->Iterations(1)->MeasureProcessCPUTime()->Unit(benchmark::kSecond);

}  // namespace
}  // namespace phenoproof
