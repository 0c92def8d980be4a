#include <CLI/CLI.hpp>
#include <csignal>

#include "app/build_info.hpp"
#include "app/commands.hpp"
#include "app/registry.hpp"
#include "harness/study/simulation_spec.hpp"

namespace phenoproof {
namespace {

void add_run(CLI::App& app, const Registry& registry, ExitStatus& status) {
  const auto request = std::make_shared<RunRequest>();
  CLI::App& command = *app.add_subcommand("run", "Run a study and write its result folder");
  command.add_option("study", request->study, "The study's YAML file")->required();
  command.add_option("--out", request->out, "The result folder (default: results/STUDY)");
  command.add_option("--threads", request->threads, "Threads to use (default: every core)")
      ->check(CLI::Range(1, 4096));
  command
      .add_option("--set", request->overrides, "Override a key of the study, as in methods.pencil.steps=200")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_flag("--dry-run", request->dry_run, "Check the study and its data, and print the plan");
  command.add_flag("--no-cache", request->no_cache, "Refit the steps that an earlier run stored");
  command.callback([&, request] { status = run_command(*request, registry, {}); });
}

void add_simulate(CLI::App& app, ExitStatus& status) {
  const auto request = std::make_shared<SimulateRequest>();
  CLI::App& command = *app.add_subcommand("simulate", "Write a cohort with known truth");
  command.add_option("--out", request->out, "The .h5ad file to write")->required();
  command.add_flag("--force", request->force, "Replace the file if it exists");
  for (const OptionSpec& spec : simulation_options()) {
    std::string flag = "--" + spec.name;
    std::replace(flag.begin(), flag.end(), '_', '-');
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

ExitStatus dispatch(int argc, char** argv) {
  const Registry registry = built_in_registry();
  ExitStatus status = ExitStatus::done;
  CLI::App app("Tests whether a result that links single cells to patient outcomes holds up.", "phenoproof");
  app.set_version_flag("--version", fmt::format("phenoproof {} (build {})", kVersion, kBuildId));
  app.require_subcommand(0, 1);
  add_run(app, registry, status);
  add_simulate(app, status);
  app.add_subcommand("list", "List the methods and perturbations, with their options")->callback([&] {
    status = list_command(registry, {});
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
}  // namespace phenoproof

int main(int argc, char** argv) {
  // A file size limit should fail the write, as a full disk does, not kill the run.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(phenoproof::dispatch(argc, argv));
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    phenoproof::Console{}.note(std::string("error: ") + error.what());
  }
  return static_cast<int>(phenoproof::ExitStatus::bad_input);
}
