#include "app/commands.hpp"
#include "app/write_back.hpp"
#include "harness/core/parallel.hpp"
#include "harness/results/provenance.hpp"
#include "harness/results/table_files.hpp"
#include "harness/study/cohort_loader.hpp"

namespace phenoproof {

ExitStatus export_command(const ExportRequest& request, const Console& console) {
  set_thread_count(request.threads);
  check_h5ad_destination(request.h5ad);
  const Setting study = read_recorded_study(request.folder);
  const CohortSpec spec(chosen_entry(study.at("cohorts"), request.cohort, "--cohort"));
  const auto wanted = [&](const RunKey& key) {
    return key.cohort == spec.name() && key.perturbation == kUnperturbed && key.replicate == 0;
  };
  Results results = read_tables(request.folder);
  std::erase_if(results.samples, [&](const SampleRow& row) { return !wanted(row.key); });
  results.cells = read_cells(request.folder, wanted);
  InputFiles files(read_recorded_study_folder(request.folder));
  files.allow_downloads(pinned_files(study), {.log = console.log});
  console.print(write_back(request.h5ad, spec, files, *load_cohort(spec, files).cohort, results));
  return ExitStatus::done;
}

}  // namespace phenoproof
