#include <benchmark/benchmark.h>

#include "harness/core/parallel.hpp"
#include "harness/expression/gsva.hpp"
#include "harness/expression/markers.hpp"
#include "harness/expression/neighbourhood.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/set_scores.hpp"
#include "harness/expression/simulator.hpp"
#include "harness/io/h5ad_reader.hpp"
#include "harness/numerics/layout.hpp"
#include "harness/numerics/leiden.hpp"
#include "harness/study/canonical_order.hpp"

namespace phenoproof {

// All on one thread. PHENOPROOF_BENCHMARK_CELLS may name an h5ad of counts with a `cell_type` column, to time
// the very cells that another tool is timed on.

namespace {

const Cells& benchmark_cells() {
  static const Cells cells = [] {
    const char* const file = std::getenv("PHENOPROOF_BENCHMARK_CELLS");
    Names notes;
    return Cells::all_of(std::make_shared<const Cohort>(in_canonical_order(
        file != nullptr ? read_h5ad(file) : simulate_cohort({.cells = 3000, .genes = 14'000}), "", notes)));
  }();
  set_thread_count(1);
  return cells;
}

GeneSets random_sets(size_t count, size_t size, size_t genes) {
  Random random(hash_of(count));
  GeneSets sets;
  while (sets.size() < count) sets.push_back(random.subset(genes, size));
  return sets;
}

// The argument is 1 to test every gene, as scanpy does, and 0 for Seurat's filters.
void markers_by_type(benchmark::State& state) {
  const Cells& cells = benchmark_cells();
  const Column& types = cells.cohort->metadata.at("cell_type");
  const MarkerOptions options =
      state.range(0) == 1 ? MarkerOptions{0, 0, false, FoldChange::scanpy} : MarkerOptions{};
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(find_markers(cells.matrix, cells.scale, cells.cohort->genes, types.codes(),
                                          types.levels().size(), options));
}

// The argument is the number of sets of 6 genes.
void ucell_of_cells(benchmark::State& state) {
  const Cells& cells = benchmark_cells();
  const GeneSets sets = random_sets(static_cast<size_t>(state.range(0)), 6, cells.genes.size());
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(ucell(widened(cells.matrix), sets));
}

// The arguments are the samples, the genes and the sets of 50, on normal values.
void gsva_of_samples(benchmark::State& state) {
  set_thread_count(1);
  const auto genes = static_cast<size_t>(state.range(1));
  Random random(hash_of(1));
  std::vector<Profile> rows(static_cast<size_t>(state.range(0)));
  for (Profile& row : rows) {
    for (size_t gene = 0; gene < genes; ++gene) row.add(gene, random.normal());
  }
  const Profiles values(rows, genes);
  const GeneSets sets = random_sets(static_cast<size_t>(state.range(2)), 50, genes);
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(gsva(values, sets, learn_reference(values, ReferencePoints::bounded), {}));
}

void counts_to_graph(benchmark::State& state) {
  const Cells& cells = benchmark_cells();
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(find_neighbourhood(cells, {}, Random(hash_of(1))));
}

void graph_to_clusters(benchmark::State& state) {
  const Neighbourhood near = find_neighbourhood(benchmark_cells(), {}, Random(hash_of(1)));
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(leiden(near.graph, 1, Random(hash_of(1))));
}

void graph_to_layout(benchmark::State& state) {
  const Neighbourhood near = find_neighbourhood(benchmark_cells(), {}, Random(hash_of(1)));
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(umap_layout(near.graph, near.components, Random(hash_of(1))));
}

BENCHMARK(markers_by_type)->Arg(0)->Arg(1)->Unit(benchmark::kMillisecond);
BENCHMARK(ucell_of_cells)->Arg(4)->Arg(100)->Unit(benchmark::kMillisecond);
BENCHMARK(gsva_of_samples)->Args({16, 10'000, 50})->Args({172, 20'000, 1000})->Unit(benchmark::kMillisecond);
BENCHMARK(counts_to_graph)->Unit(benchmark::kMillisecond);
BENCHMARK(graph_to_clusters)->Unit(benchmark::kMillisecond);
BENCHMARK(graph_to_layout)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace phenoproof
