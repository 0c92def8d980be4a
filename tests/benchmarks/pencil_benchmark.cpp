#include <benchmark/benchmark.h>

#include "harness/core/parallel.hpp"
#include "harness/expression/moments.hpp"
#include "harness/study/cohort_loader.hpp"
#include "harness/study/fitting.hpp"
#include "harness/study/selection.hpp"
#include "methods/pencil/pencil.hpp"
#include "methods/pencil_stable/pencil_stable.hpp"

namespace phenoproof {
namespace {

// A whole fit at every default, the search for c included. The argument is the number of threads.
void pencil_fit(benchmark::State& state, const std::shared_ptr<const Method>& method,
                const std::string& cohort) {
  set_thread_count(static_cast<int>(state.range(0)));
  const CohortSpec spec(parse_yaml(cohort, "benchmark"));
  Selection selection;
  try {
    InputFiles files(".");
    selection = select_cells(Cells::all_of(load_cohort(spec, files).cohort), spec, spec.keep);
  } catch (const MissingData& missing) {
    return state.SkipWithError(missing.what());
  }

  const Setting options = resolve_options(method->info().options, {});
  const Preprocessing preprocessing = learn_preprocessing(selection.cells, {});
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(fit_cells(*method, options, selection.cells, preprocessing, *selection.outcomes,
                                       {Random(hash_of(1234)), {}}));
  }
  const Matrix matrix = preprocess(selection.cells, preprocessing, ScaleBy::training).matrix;
  const std::vector<size_t> stored = column_moments(matrix).stored;
  state.counters["stored_share"] = std::accumulate(stored.begin(), stored.end(), 0.0) /
                                   static_cast<double>(matrix.rows() * matrix.columns());
}

void on_one_and_two_threads(benchmark::internal::Benchmark* fit) {
  fit->ArgName("threads")->Arg(1)->Arg(2)->Iterations(1)->MeasureProcessCPUTime()->UseRealTime()->Unit(
      benchmark::kSecond);
}

const std::string kKangCohort =
    "{path: single-cell/ifnb_pbmc_kang/kang.h5ad, sample: sample, patient: donor, outcome: {column: "
    "condition, positive: stim}}";
const std::string kSimulatedCohort =
    "{simulate: {cells: 6350, genes: 10000, depth: 1600}, sample: sample, patient: patient, outcome: "
    "{column: response, positive: R}}";

BENCHMARK_CAPTURE(pencil_fit, kang, pencil_method(), kKangCohort)->Apply(on_one_and_two_threads);
BENCHMARK_CAPTURE(pencil_fit, simulated, pencil_method(), kSimulatedCohort)->Apply(on_one_and_two_threads);
BENCHMARK_CAPTURE(pencil_fit, stable_kang, pencil_stable_method(), kKangCohort)
    ->Apply(on_one_and_two_threads);
BENCHMARK_CAPTURE(pencil_fit, stable_simulated, pencil_stable_method(), kSimulatedCohort)
    ->Apply(on_one_and_two_threads);

}  // namespace
}  // namespace phenoproof
