#pragma once

#include <map>

#include "harness/io/setting.hpp"
#include "harness/results/result_folder.hpp"
#include "harness/results/tables.hpp"

namespace phenoproof {

/// How a result folder came about. Unlike the tables, it differs from run to run.
struct Provenance {
  std::string version;
  std::string build;
  Setting study;
  /// Where its relative paths start.
  Path study_folder;
  std::vector<Path> inputs;
  int threads = 0;
  size_t fits_run = 0;
  std::map<std::string, double> seconds = {};
};

void stage_provenance(const Provenance& provenance, const Results& results, ResultFolder& folder);

/// All that a report is drawn from.
Results read_results(const Path& folder);

/// The resolved study of a result folder. Throws unless this release can read the folder.
Setting read_recorded_study(const Path& folder);

Path read_recorded_study_folder(const Path& folder);

}  // namespace phenoproof
