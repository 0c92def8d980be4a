#include "app/slurm.hpp"

#include "harness/core/process.hpp"

namespace phenoproof {
namespace {

std::string for_shell(std::string_view word) {
  std::string quoted(1, '\'');
  for (const char letter : word) letter == '\'' ? quoted += "'\\''" : quoted += letter;
  return quoted + '\'';
}

std::string submit(const RunRequest& request, const Path& logs, Names arguments, const std::string& command) {
  arguments.insert(arguments.begin(), {"sbatch", "--parsable", "--chdir=" + logs.string()});
  if (request.threads > 0) arguments.push_back(fmt::format("--cpus-per-task={}", request.threads));
  append(arguments, request.sbatch);
  // Relative paths, also those of the environment, start where the study was submitted.
  arguments.push_back(fmt::format("--wrap=cd {} && exec {} --threads \"${{SLURM_CPUS_PER_TASK:-1}}\"",
                                  for_shell(std::filesystem::current_path().string()), command));
  const ProgramResult result = run_program(arguments);
  // Warnings come first, and a cluster's name may follow the id.
  const Names lines = split_words(result.output, "\n");
  if (result.status != 0 || lines.empty())
    throw InputError("sbatch refused the job: {}", printable(result.output));
  return lines.back().substr(0, lines.back().find(';'));
}

}  // namespace

std::pair<std::string, std::string> submit_to_slurm(const RunRequest& request, const Path& out,
                                                    const std::string& name) {
  const Path logs = absolute(out / ".phenoproof/slurm");
  create_directories(logs);
  std::string command =
      fmt::format("{} run {} --out {}", for_shell(std::filesystem::read_symlink("/proc/self/exe").string()),
                  for_shell(absolute(request.study).string()), for_shell(absolute(out).string()));
  for (const std::string& assignment : request.overrides) command += " --set " + for_shell(assignment);
  const std::string shards =
      submit(request, logs,
             {"--job-name=" + name, fmt::format("--array=1-{}", request.slurm), "--output=shard-%a.log"},
             fmt::format("{}{} --shard \"$SLURM_ARRAY_TASK_ID/{}\"", command,
                         request.no_cache ? " --no-cache" : "", request.slurm));
  for (const std::string& format : request.formats) command += " --format " + format;
  return {shards,
          submit(request, logs,
                 {"--job-name=" + name + "-report", "--dependency=afterany:" + shards, "--output=report.log"},
                 command)};
}

}  // namespace phenoproof
