#include "app/command_line.hpp"

#include <CLI/CLI.hpp>
#include <csignal>

#include "app/build_info.hpp"
#include "app/commands.hpp"
#include "app/registry.hpp"
#include "harness/study/simulation_spec.hpp"
#include "reports/report.hpp"

namespace phenoproof {
namespace {

void add_threads(CLI::App& command, int& threads) {
  command.add_option("--threads", threads, "Threads to use (default: every core)")
      ->check(CLI::Range(1, 4096));
}

template <class Request>
void add_threads_and_overrides(CLI::App& command, Request& request, const std::string& override_help) {
  add_threads(command, request.threads);
  command.add_option("--set", request.overrides, override_help)
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_formats(CLI::App& command, Names& formats) {
  command.add_option("--format", formats, "Also write each figure as pdf or png, with rsvg-convert")
      ->check(CLI::IsMember(kFigureFormats))
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_report(CLI::App& app, ExitStatus& status) {
  const auto request = std::make_shared<ReportRequest>();
  CLI::App& command =
      *app.add_subcommand("report", "Redraw a result folder's report and figures from its tables");
  command.add_option("results", request->folder, "A result folder")->required();
  command.add_option("--figures", request->figures,
                     "A study or other YAML file whose 'figures' to draw, in place of the recorded ones");
  add_formats(command, request->formats);
  add_threads(command, request->threads);
  command.callback([&, request] { status = report_command(*request, {}); });
}

void add_run(CLI::App& app, const Registry& registry, ExitStatus& status) {
  const auto request = std::make_shared<RunRequest>();
  CLI::App& command = *app.add_subcommand("run", "Run a study and write its result folder");
  command.add_option("study", request->study, "The study's YAML file")->required();
  command.add_option("--out", request->out, "The result folder (default: results/STUDY)");
  add_threads_and_overrides(command, *request, "Override a key of the study, as in methods.pencil.steps=200");
  command.add_flag("--dry-run", request->dry_run,
                   "Check the study and its data, and print the plan or what it would download");
  CLI::Option* const shard =
      command
          .add_option("--shard", request->shard,
                      "Do only this share of the fits; a plain run then writes the results")
          ->type_name("I/N");
  CLI::Option* const slurm =
      command.add_option("--slurm", request->slurm, "Submit it to Slurm in so many shards")
          ->expected(0, 1)
          ->default_str("8")
          ->check(CLI::Range(1, 1000))
          ->excludes(shard);
  command.add_option("--sbatch", request->sbatch, "An argument for sbatch, as in --sbatch=--mem=16G")
      ->needs(slurm)
      ->allow_extra_args(false);
  command.add_flag("--no-cache", request->no_cache, "Refit the steps that an earlier run stored");
  add_formats(command, request->formats);
  command.callback([&, request] { status = run_command(*request, registry, {}); });
}

void add_demo(CLI::App& app, const Registry& registry, ExitStatus& status) {
  const auto request = std::make_shared<RunRequest>(RunRequest{.study = "demo", .text = kDemoStudy});
  CLI::App& command = *app.add_subcommand("demo", "Run a study of simulated cohorts");
  command.add_option("--out", request->out, "The result folder (default: results/demo)");
  add_threads(command, request->threads);
  const CLI::Option* const print = command.add_flag("--print")->description("Only print its study file");
  command.callback([&, request, print] {
    if (print->count() > 0) return Console{}.print(request->text);
    status = run_command(*request, registry, {});
  });
}

void add_check(CLI::App& app, ExitStatus& status) {
  const auto request = std::make_shared<CheckRequest>();
  CLI::App& command =
      *app.add_subcommand("check", "Fail if a result has moved from a baseline by more than its seed noise");
  command.add_option("results", request->folder, "A result folder")->required();
  command.add_option("--baseline", request->baseline, "An earlier result folder of the same study")
      ->required();
  command.add_flag("--all", request->all, "List every result that moved");
  command.callback([&, request] { status = check_command(*request, {}); });
}

void add_predict(CLI::App& app, const Registry& registry, ExitStatus& status) {
  const auto request = std::make_shared<PredictRequest>();
  CLI::App& command = *app.add_subcommand("predict", "Apply a fitted model to new cells");
  command.add_option("results", request->folder, "The result folder that holds the model")->required();
  command.add_option("file", request->file, "The new cells, in any format that a study reads")->required();
  command.add_option("--method", request->method, "The method's name in the study, if it has several");
  command.add_option("--out", request->out, "The folder to write (default: predictions/METHOD-FILE)");
  command.add_option("--h5ad", request->h5ad, "Also write the cells, with their results, as this new file");
  command.add_flag("--run-programs", request->run_programs,
                   "Let a model run the program that it was fitted by");
  command.add_flag("--training-scaling", request->training_scaling,
                   "Scale by the training cells even if the file has enough patients to scale itself");
  add_threads_and_overrides(command, *request, "Set a key of a cohort for the file, as in sample=biopsy");
  command.callback([&, request] { status = predict_command(*request, registry, {}); });
}

void add_export(CLI::App& app, ExitStatus& status) {
  const auto request = std::make_shared<ExportRequest>();
  CLI::App& command =
      *app.add_subcommand("export", "Write a cohort with a run's labels and scores as an h5ad");
  command.add_option("results", request->folder, "A result folder")->required();
  command.add_option("--h5ad", request->h5ad, "The new file to write")->required();
  command.add_option("--cohort", request->cohort, "The cohort's name in the study, if it has several");
  add_threads(command, request->threads);
  command.callback([&, request] { status = export_command(*request, {}); });
}

void add_inspect(CLI::App& app, ExitStatus& status) {
  const auto request = std::make_shared<InspectRequest>();
  CLI::App& command = *app.add_subcommand("inspect", "Describe a data file, and print a study to start from");
  command.add_option("file", request->file, "An h5ad, 10x h5 or loom file, a matrix folder or a text table")
      ->required();
  command
      .add_option("--metadata", request->metadata,
                  "A table about its cells, samples or patients; may be repeated")
      ->allow_extra_args(false);
  command.add_option("--sample", request->sample, "The column of samples (default: a guess)");
  command.add_option("--patient", request->patient, "The column of patients (default: a guess)");
  command.add_option("--outcome", request->outcome,
                     "The column of outcomes, or of survival times (default: a guess)");
  command.callback([&, request] { status = inspect_command(*request, {}); });
}

void add_simulate(CLI::App& app, ExitStatus& status) {
  const auto request = std::make_shared<SimulateRequest>();
  CLI::App& command = *app.add_subcommand("simulate", "Write a cohort with known truth");
  command.add_option("--out", request->out, "The .h5ad file to write")->required();
  command.add_flag("--force", request->force, "Replace the file if it exists");
  for (const OptionSpec& spec : simulation_options()) {
    std::string flag = "--" + spec.name;
    std::ranges::replace(flag, '_', '-');
    const auto set = [request, flag, key = spec.name](const std::string& value) {
      request->options.set({.kind = Setting::Kind::scalar, .key = key, .text = value, .where = flag});
    };
    command
        .add_option_function<std::string>(flag, set,
                                          fmt::format("{} (default: {})", spec.help, spec.default_value))
        ->type_name("NUMBER");
  }
  command.callback([&, request] { status = simulate_command(*request, {}); });
}

ExitStatus dispatch(int argc, char** argv, const Registry& registry) {
  ExitStatus status = ExitStatus::done;
  CLI::App app("Tests whether a result that links single cells to patient outcomes holds up.", "phenoproof");
  app.set_version_flag("--version", fmt::format("phenoproof {} (build {})", kVersion, registry.build));
  app.require_subcommand(0, 1);
  add_demo(app, registry, status);
  add_inspect(app, status);
  add_run(app, registry, status);
  add_check(app, status);
  add_report(app, status);
  add_predict(app, registry, status);
  add_export(app, status);
  add_simulate(app, status);
  app.add_subcommand("list", "List the methods and perturbations, with their options")->callback([&] {
    status = list_command(registry, {});
  });
  app.add_subcommand("schema", "Print a JSON Schema of study files, for editors")->callback([&] {
    status = schema_command(registry, {});
  });
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::done : ExitStatus::bad_input;
  }
  if (!app.get_subcommands().empty()) return status;
  Console{}.note(app.help());
  return ExitStatus::bad_input;
}

}  // namespace

int run_command_line(int argc, char** argv, const Registry& further) {
  // A file size limit should fail the write, as a full disk does, not kill the run.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(dispatch(argc, argv, built_in_registry_with(further)));
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    Console{}.note(std::string("error: ") + error.what());
  }
  return static_cast<int>(ExitStatus::bad_input);
}

}  // namespace phenoproof
