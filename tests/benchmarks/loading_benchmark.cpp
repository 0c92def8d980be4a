#include <benchmark/benchmark.h>

#include <cstdlib>

#include "harness/io/input_kind.hpp"
#include "harness/io/loom_reader.hpp"
#include "harness/io/tenx_folder.hpp"
#include "harness/io/tenx_reader.hpp"

namespace phenoproof {
namespace {

// Loads the file that PHENOPROOF_LOAD names. loading_files.py makes the files, and times anndata beside this.
void load_file(benchmark::State& state) {
  const char* const path = std::getenv("PHENOPROOF_LOAD");
  if (path == nullptr) return state.SkipWithError("PHENOPROOF_LOAD names no file");
  for ([[maybe_unused]] const auto iteration : state) {
    const InputKind kind = kind_of_input(path);
    const Dataset dataset = kind == InputKind::h5ad      ? read_h5ad(path)
                            : kind == InputKind::tenx_h5 ? read_tenx(path)
                            : kind == InputKind::loom    ? read_loom(path)
                                                         : MatrixFolder(path).read();
    state.counters["stored"] = static_cast<double>(dataset.matrix.stored());
  }
}

BENCHMARK(load_file)->Iterations(1)->Repetitions(3)->MeasureProcessCPUTime()->UseRealTime()->Unit(
    benchmark::kSecond);

}  // namespace
}  // namespace phenoproof
