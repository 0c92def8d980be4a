#include "app/build_info.hpp"
#include "app/commands.hpp"
#include "app/slurm.hpp"
#include "harness/core/memory.hpp"
#include "harness/core/parallel.hpp"
#include "harness/evaluation/evaluate.hpp"
#include "harness/evaluation/expectations.hpp"
#include "harness/evaluation/protocol.hpp"
#include "harness/results/provenance.hpp"
#include "harness/results/table_files.hpp"
#include "harness/study/model_file.hpp"
#include "reports/figures/figures.hpp"
#include "reports/figures/wording.hpp"
#include "reports/pivot.hpp"
#include "reports/report.hpp"
#include "reports/summary.hpp"

namespace phenoproof {
namespace {

constexpr size_t kMostFailureLogs = 20;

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

// Every split's cells stay in memory with their labels and scores, and are copied once to be judged.
double result_bytes(const Plan& plan) {
  double bytes = 0;
  for (const PlannedSplit& split : plan.splits)
    bytes += static_cast<double>(split.selection->cells.size()) * (split.method->emits.cell_labels ? 32 : 12);
  return bytes;
}

std::string describe_plan(const Study& study, const Plan& plan, const Workload& workload) {
  Pivot pivot({"method", "perturbation", "level"});
  for (const PlannedSplit& split : plan.splits) {
    const std::string folds = split.parts.size() > 1 ? ", " + count_of(split.parts.size(), "fold") : "";
    const Names row{split.key.method, split.key.perturbation, split.key.level};
    pivot.set(row, "replicates", std::to_string(split.key.replicate + 1));
    if (study.permutations > 0 && split.method->design.permuted && split.key.perturbation == kUnperturbed)
      pivot.set(row, "permutations", std::to_string(study.permutations));
    pivot.set(row, describe_split(split.key), count_of(split.selection->cells.size(), "cell") + folds);
  }
  for (const RunKey& key : plan.skipped)
    pivot.set({key.method, key.perturbation, key.level}, "replicates", "does not apply");
  const double threads = thread_count();
  return as_terminal_text({"", {{.heading = "Plan", .table = pivot.table()}}}) +
         fmt::format(
             "\n{} to run: roughly {} on {}, and {} beyond the data, or {} with one fit at a time. {} is "
             "free.\n",
             count_of(workload.fits, "fit"), describe_duration(workload.seconds / threads),
             count_of(static_cast<size_t>(threads), "thread"),
             describe_bytes(result_bytes(plan) +
                            workload.bytes * std::min(threads, static_cast<double>(workload.fits))),
             describe_bytes(result_bytes(plan) + workload.bytes), describe_bytes(free_memory()));
}

void stage_models(const Plan& plan, ResultFolder& folder) {
  for (const PlannedModel& model : plan.models) {
    const Fitted* const fitted = plan.graph.result(model.fitted);
    if (fitted == nullptr || !fitted->model.status.empty()) continue;
    write_model(folder.stage(model_path(model.method->name)), {model.method->method->info().name, *fitted});
    if (!fitted->model.log.empty())
      write_file(folder.stage(Path("logs") / (file_name_for(model.method->name) + ".log")),
                 fitted->model.log);
  }
  const Names logs = plan.graph.failure_logs();
  for (size_t k = 0; k < std::min(logs.size(), kMostFailureLogs); ++k)
    write_file(folder.stage(fmt::format("logs/failure-{}.log", k + 1)), logs[k]);
}

// From 0, and how many there are.
std::pair<size_t, size_t> parse_shard(const std::string& text) {
  const Names parts = split_words(text, "/");
  if (parts.size() != 2) throw InputError("--shard: expected I/N, such as 1/4, found '{}'.", text);
  const size_t count = Setting::scalar("", parts[1], "--shard").as_count(1, 10'000);
  return {Setting::scalar("", parts[0], "--shard").as_count(1, count) - 1, count};
}

// All that a shard leaves is in the store.
ExitStatus conclude_shard(const Graph& graph, const Store& store, const Console& console) {
  if (store.failed_saves() > 0)
    throw InputError("{} could not be stored.", count_of(store.failed_saves(), "step"));
  const Names failures = graph.failures();
  for (const std::string& failure : failures) console.note("failed: " + failure);
  console.print("This shard is done. Once all are, run the study without --shard to write its results.\n");
  return failures.empty() ? ExitStatus::done : ExitStatus::steps_failed;
}

void publish(const Results& results, const Provenance& provenance, const RunRequest& request,
             ResultFolder& folder, const Console& console) {
  stage_tables(results, folder);
  if (!request.report) {
    stage_provenance(provenance, results, folder);
    return folder.commit();
  }
  const StagedReport report = stage_report(results, provenance.study, request.formats, folder);
  stage_provenance(provenance, results, folder);
  folder.commit();
  for (const std::string& warning : report.warnings) console.note("warning: " + warning);
  console.print(fmt::format("{}\nReport: {}\n", report.text, (folder.path() / kReportFile).string()));
}

// Published claims are reported even without their data, but never in place of results that the folder has.
void report_missing_data(const Study& study, const MissingData& missing, const std::string& build,
                         ResultFolder& folder, const Console& console) {
  if (std::ranges::none_of(study.expectations, std::mem_fn(&Expectation::is_claim))) return;
  const Results results{.study = study.name,
                        .notes = {missing.what()},
                        .expectations = without_data(study.expectations, missing.what())};
  if (exists(folder.path() / MetricRow::kFile))
    return console.print(as_terminal_text(as_document(results, summarise(Evidence(results)))));
  folder.claim();
  publish(results, {kVersion, build, study.resolved, study.folder}, {}, folder, console);
}

ExitStatus conclude(const Results& results) {
  ExitStatus status = ExitStatus::done;
  for (const ExpectationRow& row : results.expectations) {
    // The rows of a failed step are missing too, and that is the fault to report.
    if (row.outcome == kUnmatched && results.failures.empty()) throw InputError("{}", row.found);
    if (row.outcome == kNotMet) status = ExitStatus::check_failed;
  }
  return results.failures.empty() ? status : ExitStatus::steps_failed;
}

ExitStatus run_study(const Study& study, const RunRequest& request, const std::string& build,
                     ResultFolder& folder, const Console& console) {
  Stopwatch stopwatch;
  const Store store(folder.store_path(), build, !request.no_cache);
  StudyData data(study, &store, {.log = console.log, .dry_run = request.dry_run});
  Plan plan = make_plan(study, data);
  const NullPlan nulls = plan_permutations(study, data, plan.graph);
  const DescriptionPlan description = request.report ? plan_description(study, data) : DescriptionPlan{};
  for (const std::string& note : data.notes()) console.note(note);
  for (const std::string& warning : data.warnings()) console.note("warning: " + warning);
  if (!request.shard.empty())
    plan.graph.keep_shard(parse_shard(request.shard).first, parse_shard(request.shard).second);
  const Workload workload = plan.graph.prepare(&store);
  if (request.dry_run) {
    console.print(describe_plan(study, plan, workload));
    return ExitStatus::done;
  }

  Provenance provenance{kVersion,       build,        study.resolved, study.folder, data.files().found(),
                        thread_count(), workload.fits};
  provenance.seconds["read"] = stopwatch.lap();
  // A shard keeps only its share of the results.
  const double kept = request.shard.empty() ? result_bytes(plan) : 0;
  if (request.slurm == 0) require_memory(kept + workload.bytes, "the study's largest fit and its results");
  folder.claim();
  data.preparer().save();
  if (request.slurm > 0) {
    const auto [shards, report] = submit_to_slurm(request, folder.path(), file_name_for(study.name));
    console.print(fmt::format("Submitted {} as job {}, and the report as job {}. Their logs are in {}.\n",
                              count_of(request.slurm, "shard"), shards, report,
                              (folder.path() / ".phenoproof/slurm").string()));
    return ExitStatus::done;
  }
  console.note(fmt::format("{} to run on {}.", count_of(workload.fits, "fit"),
                           count_of(static_cast<size_t>(thread_count()), "thread")));
  {
    Progress progress(console.log, workload.seconds, workload.fits);
    plan.graph.run(&store, progress, free_memory() - kept);
  }
  if (!request.shard.empty()) return conclude_shard(plan.graph, store, console);
  if (store.failed_saves() > 0)
    console.note(
        fmt::format("{} could not be stored for the next run.", count_of(store.failed_saves(), "step")));
  provenance.seconds["fit"] = stopwatch.lap();
  Results results = evaluate_plan(study, data, plan, nulls, description);
  results.protocol = describe_protocol(study, plan, kVersion);
  provenance.seconds["evaluate"] = stopwatch.lap();
  stage_models(plan, folder);
  publish(results, provenance, request, folder, console);
  if (request.take) request.take(*data.cohort(study.methods[0].design.train), results);
  return conclude(results);
}

}  // namespace

Path result_folder_for(const RunRequest& request, const std::string& study_name) {
  return request.out.empty() ? Path("results") / file_name_for(study_name) : request.out;
}

ExitStatus run_command(const RunRequest& request, const Registry& registry, const Console& console) {
  set_thread_count(request.threads);
  Study study = load_study(request.study, request.overrides, registry, request.text);
  study.held = request.held;
  check_figures(study.resolved);
  check_formats(request.formats);
  ResultFolder folder(result_folder_for(request, study.name));
  try {
    return run_study(study, request, registry.build, folder, console);
  } catch (const DownloadsPending& pending) {
    console.print(pending.what());
    return ExitStatus::done;
  } catch (const MissingData& missing) {
    if (!request.dry_run && request.shard.empty())
      report_missing_data(study, missing, registry.build, folder, console);
    throw;
  }
}

}  // namespace phenoproof
