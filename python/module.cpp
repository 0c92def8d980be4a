#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <future>

#include "app/build_info.hpp"
#include "app/cell_tools.hpp"
#include "app/registry.hpp"
#include "app/write_back.hpp"
#include "harness/core/interrupt.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/results/table_files.hpp"
#include "python/held_anndata.hpp"

// The private half of the Python package. phenoproof/_core.pyi describes it.

namespace phenoproof {
namespace {

namespace py = pybind11;

// The work has a thread of its own, since Python hears Ctrl-C only on this one. Calls take turns, as they
// share the thread count and HDF5.
void run_interruptibly(const std::function<void()>& work) {
  static std::mutex turn;
  const py::gil_scoped_release unlocked;
  const std::scoped_lock lock(turn);
  set_interrupted(false);
  std::future<void> done = std::async(std::launch::async, work);
  while (done.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() == 0) continue;
    set_interrupted(true);
    {
      const py::gil_scoped_release meanwhile;
      done.wait();
    }
    throw py::error_already_set();
  }
  done.get();
}

Console console_for(bool quiet) { return {nullptr, quiet ? nullptr : stderr}; }

template <class Number>
py::bytearray as_bytes(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

py::dict as_python(const std::vector<ObsColumn>& columns) {
  py::dict named;
  for (const ObsColumn& column : columns) {
    if (column.numbers.empty()) {
      named[py::str(column.name)] = py::make_tuple(as_bytes(column.labels.codes()), column.labels.levels());
    } else {
      named[py::str(column.name)] = py::make_tuple(as_bytes(column.numbers), py::none());
    }
  }
  return named;
}

// What a fit or a prediction adds to an AnnData.
struct Annotations {
  std::vector<ObsColumn> obs;
  /// By column of `var`, then by the gene's name there.
  std::map<std::string, std::map<std::string, double>> var;
  std::vector<std::tuple<std::string, std::string, double>> samples;
  Names warnings;

  void take(const Cohort& cohort, const Results& results) {
    obs = obs_columns(cohort, results);
    warnings = results.warnings;
    for (const SampleRow& row : results.samples) samples.emplace_back(row.sample, row.output, row.score);
    for (const GeneRow& row : results.genes)
      var[as_column_name(row.key.method + "_weight" + (row.list.empty() ? "" : "_" + row.list))][row.gene] =
          row.weight;
    for (auto& [column, weights] : var) weights = by_own_names(weights, cohort);
  }

  // A fit may list genes by their symbols.
  static std::map<std::string, double> by_own_names(const std::map<std::string, double>& weights,
                                                    const Cohort& cohort) {
    Names genes;
    for (const auto& [gene, weight] : weights) genes.push_back(gene);
    const Indices columns = match_genes({genes}, {cohort.genes, cohort.other_names});
    std::map<std::string, double> renamed;
    for (size_t k = 0; k < genes.size(); ++k) {
      if (columns[k] != kAbsent) renamed[cohort.genes[columns[k]]] = weights.at(genes[k]);
    }
    return renamed;
  }

  py::tuple as_tuple() const { return py::make_tuple(as_python(obs), var, samples, warnings); }
};

std::pair<Path, int> run(const Path& study, const std::string& text, const py::dict& held, const Path& out,
                         const Names& overrides, int threads, bool cache, bool quiet) {
  RunRequest request{.study = study,
                     .out = out,
                     .threads = threads,
                     .overrides = overrides,
                     .no_cache = !cache,
                     .text = text,
                     .held = hold(held)};
  Path folder;
  request.take = [&](const Cohort&, const Results& results) {
    folder = result_folder_for(request, results.study);
  };
  ExitStatus status{};
  run_interruptibly([&] { status = run_command(request, built_in_registry(), console_for(quiet)); });
  return {folder, static_cast<int>(status)};
}

py::tuple fit(const std::string& text, const py::dict& held, const Path& out, int threads, bool quiet) {
  Annotations added;
  const auto take = [&](const Cohort& cohort, const Results& results) {
    if (!results.failures.empty()) throw std::runtime_error(results.failures[0]);
    added.take(cohort, results);
    // The console has shown those of the data.
    if (!quiet) added.warnings.clear();
    const auto scored = std::ranges::find(results.metrics, "samples_scored", &MetricRow::metric);
    if (scored != results.metrics.end() && scored->status == kOk) return;
    const std::string status = fmt::format(
        "the status of the fit is {}. {}",
        (scored != results.metrics.end() ? *scored : results.metrics.at(0)).status, results.notes.back());
    if (results.samples.empty()) throw InputError("{}", status);
    added.warnings.push_back(status);
  };
  const RunRequest request{.study = "fit",
                           .out = out,
                           .threads = threads,
                           .text = text,
                           .held = hold(held),
                           .report = false,
                           .take = take};
  run_interruptibly([&] { run_command(request, built_in_registry(), console_for(quiet)); });
  return added.as_tuple();
}

py::tuple predict(const Path& folder, const std::string& method, const py::dict& held, const Names& overrides,
                  bool training_scaling, bool run_programs, int threads, bool quiet) {
  Annotations added;
  PredictRequest request{.folder = folder,
                         .method = method,
                         .overrides = overrides,
                         .training_scaling = training_scaling,
                         .run_programs = run_programs,
                         .threads = threads,
                         .held = hold(held)};
  request.file = request.held.begin()->first;
  request.take = [&](const Cohort& cohort, const Results& results) { added.take(cohort, results); };
  run_interruptibly([&] { predict_command(request, built_in_registry(), console_for(quiet)); });
  return added.as_tuple();
}

py::list markers(const std::string& text, const py::dict& held, int threads, bool quiet) {
  const Setting given = parse_yaml(text, "markers");
  const CellsRequest request{given.at("adata"), hold(held), threads};
  std::vector<GroupMarker> found;
  run_interruptibly([&] {
    found = markers_by_column(request, given.at("groupby"), given.at("options"), console_for(quiet));
  });
  py::list rows;
  for (const auto& [group, gene, test] : found)
    rows.append(py::make_tuple(group, gene, test.z, test.fold_change, test.p, test.p_adjusted, test.share_in,
                               test.share_out));
  return rows;
}

py::dict score(const std::string& text, const py::dict& held, int threads, bool quiet) {
  const Setting given = parse_yaml(text, "score_genes");
  const CellsRequest request{given.at("adata"), hold(held), threads};
  std::vector<ObsColumn> columns;
  run_interruptibly([&] { columns = score_signatures(request, given.at("genes"), console_for(quiet)); });
  return as_python(columns);
}

}  // namespace
}  // namespace phenoproof

PYBIND11_MODULE(_core, module) {
  using namespace phenoproof;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  module.attr("version") = kVersion;
  module.def("numeric_columns", numeric_columns);
  module.def("run", run);
  module.def("fit", fit);
  module.def("predict", predict);
  module.def("markers", markers);
  module.def("score", score);
}
