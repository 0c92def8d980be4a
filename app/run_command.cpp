#include "app/build_info.hpp"
#include "app/commands.hpp"
#include "harness/core/parallel.hpp"
#include "harness/evaluation/evaluate.hpp"
#include "harness/results/provenance.hpp"
#include "harness/results/table_files.hpp"
#include "harness/study/model_file.hpp"
#include "reports/pivot.hpp"
#include "reports/summary.hpp"
#include "reports/wording.hpp"

namespace phenoproof {
namespace {

class Stopwatch {
 public:
  /// The seconds since the last lap.
  double lap() {
    const auto earlier = std::exchange(start_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(start_ - earlier).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

std::string describe_plan(const Plan& plan, const Workload& workload) {
  Pivot pivot({"method", "perturbation", "level"});
  for (const PlannedSplit& split : plan.splits) {
    const std::string folds = split.parts.size() > 1 ? ", " + count_of(split.parts.size(), "fold") : "";
    const Names row{split.key.method, split.key.perturbation, split.key.level};
    pivot.set(row, "replicates", std::to_string(split.key.replicate + 1));
    pivot.set(row, describe_split(split.key), count_of(split.selection->cells.size(), "cell") + folds);
  }
  const double threads = thread_count();
  return as_terminal_text({"", {{.heading = "Plan", .table = pivot.table()}}}) +
         fmt::format("\n{} to run: roughly {} on {}, and {:.0f} MB beyond the data.\n",
                     count_of(workload.fits, "fit"), describe_duration(workload.seconds / threads),
                     count_of(static_cast<size_t>(threads), "thread"),
                     workload.bytes * std::min(threads, static_cast<double>(workload.fits)) / 1e6);
}

void stage_models(const Plan& plan, ResultFolder& folder) {
  for (const PlannedModel& model : plan.models) {
    const Fitted* const fitted = plan.graph.result(model.fitted);
    if (fitted == nullptr || !fitted->status.empty()) continue;
    write_model(folder.stage(model_path(model.method->name)), {model.method->method->info().name, *fitted});
  }
}

}  // namespace

ExitStatus run_command(const RunRequest& request, const Registry& registry, const Console& console) {
  set_thread_count(request.threads);
  Stopwatch stopwatch;
  const Study study = load_study(request.study, request.overrides, registry);
  ResultFolder folder(request.out.empty() ? Path("results") / file_name_for(study.name) : request.out);
  StudyData data(study);
  Plan plan = make_plan(study, data);
  for (const std::string& note : data.notes()) console.note(note);
  const Store store(folder.store_path(), kBuildId, !request.no_cache);
  const Workload workload = plan.graph.prepare(&store);
  if (request.dry_run) {
    console.print(describe_plan(plan, workload));
    return ExitStatus::done;
  }

  Provenance provenance{kVersion, kBuildId, study.resolved, data.files(), thread_count(), workload.fits};
  provenance.seconds["read"] = stopwatch.lap();
  folder.claim();
  console.note(fmt::format("{} to run on {}.", count_of(workload.fits, "fit"),
                           count_of(static_cast<size_t>(thread_count()), "thread")));
  {
    Progress progress(console.log, workload.seconds, workload.fits);
    plan.graph.run(&store, progress);
  }
  if (store.failed_saves() > 0)
    console.note(
        fmt::format("{} could not be stored for the next run.", count_of(store.failed_saves(), "step")));
  provenance.seconds["fit"] = stopwatch.lap();
  const Results results = evaluate_plan(study, plan, data.notes());
  provenance.seconds["evaluate"] = stopwatch.lap();

  const Document summary = summarise(results);
  stage_tables(results, folder);
  stage_models(plan, folder);
  folder.stage("summary.md", as_markdown(summary));
  provenance.seconds["write"] = stopwatch.lap();
  stage_provenance(provenance, results, folder);
  folder.commit();
  console.print(
      fmt::format("{}\nReport: {}\n", as_terminal_text(summary), (folder.path() / "summary.md").string()));
  return results.failures.empty() ? ExitStatus::done : ExitStatus::steps_failed;
}

}  // namespace phenoproof
