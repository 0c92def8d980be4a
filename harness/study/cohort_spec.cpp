#include "harness/study/cohort_spec.hpp"

#include "harness/study/differential_spec.hpp"
#include "harness/study/prepare_spec.hpp"
#include "harness/study/simulation_spec.hpp"
#include "harness/study/study_keys.hpp"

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
    const OutcomeKind kind = endpoints.emplace_back(entry).kind();
    if (kind == OutcomeKind::several_classes || kind == OutcomeKind::profile)
      entry.fail(
          "an endpoint has two classes, or is ordered, continuous or survival. Make one endpoint for each "
          "class or feature.");
  }
  return endpoints;
}

void check_source(const Setting& cohort) {
  Names given = kSourceKeys;
  std::erase_if(given, [&](const std::string& key) {
    return cohort.find(key) == nullptr || cohort.at(key).is_word("none");
  });
  if (given.size() > 1)
    cohort.at(given[1]).fail("a cohort has a path, has files or is simulated, but this has {}.",
                             list_some(given));
  if (given.empty() || given[0] == "path") cohort.at("path").as_text();
}

}  // namespace

CohortSpec::CohortSpec(Setting entry) : setting(std::move(entry)) {
  setting.allow_keys(names_of(kCohortKeys));
  check_source(setting);
  if (const Setting* simulate = find("simulate")) simulation = parse_simulation(*simulate);
  if (const Setting* steps = find("prepare")) prepare = parse_prepare(*steps);
  if (const Setting* order = find("order")) file_order = order->as_choice({"name", "file"}) == 1;
  if (const Setting* embedding = find("embedding")) check_embedding(*embedding);
  if (const Setting* values = find("values")) scale = static_cast<Scale>(values->as_choice(kScaleNames));
  if (const Setting* rows = find("rows")) genes_in_rows = rows->as_choice({"genes", "cells", "samples"}) == 0;
  if (const Setting* files = find("metadata")) {
    for (const Setting& item : files->as_list()) metadata.push_back(parse_metadata(item));
  }
  if (const Setting* filter = find("keep")) keep = CellFilter(*filter);
  if (const Setting* given = find("outcome")) outcome = OutcomeSpec(*given);
  if (const Setting* rule = find("missing")) keeps_missing = rule->as_choice({"mean", "keep"}) == 1;
  if (const Setting* flag = find("drop_seen")) drop_seen = flag->as_flag();
  if (const Setting* tests = find("differential")) resolve_differential(*tests);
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

}  // namespace phenoproof
