#pragma once

#include <cstdio>

#include "harness/core/files.hpp"
#include "harness/results/tables.hpp"
#include "harness/study/input_files.hpp"
#include "harness/study/perturbation.hpp"

// The commands, apart from how their arguments are parsed. Bad input is thrown as an InputError.

namespace phenoproof {

enum class ExitStatus { done = 0, check_failed = 1, bad_input = 2, steps_failed = 3 };

/// A null stream shows nothing.
struct Console {
  std::FILE* out = stdout;
  /// For progress and notes.
  std::FILE* log = stderr;

  void print(std::string_view text) const;
  void note(std::string_view line) const;
};

/// For a front end that wants results in memory. It is given the cohort that was trained on or scored, as it
/// was loaded.
using TakeResults = std::function<void(const Cohort&, const Results&)>;

struct RunRequest {
  Path study;
  /// results/NAME if empty.
  Path out = {};
  int threads = 0;
  /// KEY=VALUE.
  Names overrides = {};
  bool dry_run = false;
  bool no_cache = false;
  /// Of the figures, besides SVG.
  Names formats = {};
  /// I/N; empty for the whole study.
  std::string shard = {};
  /// How many shards to submit, with these arguments of sbatch; 0 runs it here.
  size_t slurm = 0;
  Names sbatch = {};
  /// The study's YAML, if it has no file. `study` then only names it.
  std::string text = {};
  HeldData held = {};
  /// Otherwise there are only the tables and models.
  bool report = true;
  TakeResults take = {};
};

Path result_folder_for(const RunRequest& request, const std::string& study_name);

ExitStatus run_command(const RunRequest& request, const Registry& registry, const Console& console);

struct ReportRequest {
  Path folder;
  /// A YAML file whose `figures` replace the recorded study's; or empty.
  Path figures = {};
  Names formats = {};
  int threads = 0;
};

ExitStatus report_command(const ReportRequest& request, const Console& console);

struct CheckRequest {
  Path folder;
  Path baseline;
  bool all = false;
};

ExitStatus check_command(const CheckRequest& request, const Console& console);

struct PredictRequest {
  Path folder;
  Path file;
  /// Its name in the study; optional if there is only one.
  std::string method = {};
  /// predictions/METHOD-FILE if empty.
  Path out = {};
  /// KEY=VALUE, for the keys of a cohort.
  Names overrides = {};
  bool training_scaling = false;
  /// A result folder may come from anyone, and names its programs itself.
  bool run_programs = false;
  int threads = 0;
  /// Where to write the file again with its results; or empty.
  Path h5ad = {};
  HeldData held = {};
  /// In place of writing any file.
  TakeResults take = {};
};

ExitStatus predict_command(const PredictRequest& request, const Registry& registry, const Console& console);

struct ExportRequest {
  Path folder;
  Path h5ad;
  /// Optional if the study has only one.
  std::string cohort = {};
  int threads = 0;
};

ExitStatus export_command(const ExportRequest& request, const Console& console);

/// The entry that an option names, or the only one.
const Setting& chosen_entry(const Setting& entries, const std::string& name, const char* option);

struct InspectRequest {
  Path file;
  /// Tables about its cells, samples or patients.
  std::vector<Path> metadata = {};
  /// Columns, each guessed if it is empty.
  std::string sample = {};
  std::string patient = {};
  std::string outcome = {};
};

ExitStatus inspect_command(const InspectRequest& request, const Console& console);

struct SimulateRequest {
  Path out;
  /// The simulator's options.
  Setting options = {.where = "simulate"};
  bool force = false;
};

ExitStatus simulate_command(const SimulateRequest& request, const Console& console);

ExitStatus list_command(const Registry& registry, const Console& console);
ExitStatus schema_command(const Registry& registry, const Console& console);

}  // namespace phenoproof
