#include "harness/study/cohort_spec.hpp"

#include <sstream>

#include "harness/study/simulation_spec.hpp"

namespace phenoproof {
namespace {

MetadataSpec parse_metadata(const Setting& item) {
  if (!item.is_map()) return {item, {}, {}};
  item.allow_keys({"path", "key", "by"});
  MetadataSpec spec{item.at("path"), {}, {}};
  if (const Setting* key = item.find("key")) spec.key = *key;
  if (const Setting* by = item.find("by"))
    spec.by = static_cast<JoinBy>(by->as_choice({"cell", "sample", "patient"}));
  return spec;
}

std::vector<OutcomeSpec> parse_endpoints(const Setting& entries) {
  std::vector<OutcomeSpec> endpoints;
  for (const Setting& entry : entries.entries()) {
    if (endpoints.emplace_back(entry).kind() == OutcomeKind::several_classes) {
      entry.fail(
          "an endpoint has two classes, or is ordered or continuous. Make one endpoint for each class.");
    }
  }
  return endpoints;
}

}  // namespace

CohortSpec::CohortSpec(Setting entry) : setting(std::move(entry)) {
  setting.allow_keys({"path", "simulate", "like", "matrix", "rows", "features", "values", "metadata",
                      "sample", "patient", "outcome", "keep", "min_cells", "endpoints", "covariates",
                      "paired", "batch", "cell_type", "truth"});
  if (const Setting* simulate = find("simulate")) {
    if (setting.find("path") != nullptr) simulate->fail("a cohort has a path or is simulated, not both.");
    simulation = parse_simulation(*simulate);
  } else {
    setting.at("path").as_text();
  }
  if (const Setting* values = find("values")) scale = static_cast<Scale>(values->as_choice(kScaleNames));
  if (const Setting* rows = find("rows")) genes_in_rows = rows->as_choice({"genes", "cells", "samples"}) == 0;
  if (const Setting* files = find("metadata")) {
    for (const Setting& item : files->as_list()) metadata.push_back(parse_metadata(item));
  }
  if (const Setting* filter = find("keep")) keep = CellFilter(*filter);
  if (const Setting* given = find("outcome")) outcome = OutcomeSpec(*given);
  if (const Setting* least = find("min_cells")) min_cells = least->as_count();
  if (const Setting* columns = find("covariates")) covariates = columns->as_list();
  if (const Setting* paired = find("paired")) {
    paired->allow_keys({"column", "levels"});
    if (paired->at("levels").as_names().size() != 2)
      paired->at("levels").fail("expected two values, such as [before, after].");
  }
  if (const Setting* further = find("endpoints")) endpoints = parse_endpoints(*further);
}

const Setting* CohortSpec::find(std::string_view key) const {
  const Setting* const entry = setting.find(key);
  return entry != nullptr && !entry->is_word("none") ? entry : nullptr;
}

Path find_file(const Setting& path, const Path& study_folder) {
  Names folders{study_folder.empty() ? "." : study_folder.string()};
  const char* const data_folders = std::getenv("PHENOPROOF_DATA");
  std::istringstream list(data_folders != nullptr ? data_folders : "");
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.push_back(folder);
  }
  for (const std::string& folder : folders) {
    Path candidate = Path(folder) / path.as_text();
    if (is_directory(candidate)) path.fail("expected a file, but {} is a folder.", candidate.string());
    if (exists(candidate)) return candidate;
  }
  throw MissingData("{}: data missing: '{}' is not in {}.{}", path.where, path.text, list_some(folders),
                    folders.size() == 1 ? " PHENOPROOF_DATA can name more folders to search." : "");
}

}  // namespace phenoproof
