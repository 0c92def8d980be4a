#include "harness/results/provenance.hpp"
#include "harness/results/table_files.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace phenoproof {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const Setting& setting) {
  if (setting.kind == Setting::Kind::scalar) {
    const Json parsed = Json::parse(setting.text, nullptr, false);
    // A value such as 1.10 may be a name, so it stays text unless it would be written back the same.
    return (parsed.is_number() || parsed.is_boolean()) && parsed.dump() == setting.text ? parsed
                                                                                        : Json(setting.text);
  }
  Json json = setting.kind == Setting::Kind::list ? Json::array() : Json::object();
  for (const Setting& item : setting.items)
    (setting.is_map() ? json[item.key] : json.emplace_back()) = to_json(item);
  return json;
}

Setting read_record(const Path& folder) {
  const Path path = folder / "provenance.json";
  if (!exists(path))
    throw InputError("{} is not a result folder: it has no provenance.json.", folder.string());
  // JSON is YAML.
  Setting root = parse_yaml(read_file(path), path.string());
  if (const Setting& version = root.at("format_version"); version.as_count() > kResultFormat) {
    version.fail("these results come from a later phenoproof. This one reads formats up to {}.",
                 kResultFormat);
  }
  return root;
}

}  // namespace

void stage_provenance(const Provenance& provenance, const Results& results, ResultFolder& folder) {
  Json inputs = Json::object();
  for (const Path& path : provenance.inputs) {
    std::ifstream file(path, std::ios::binary);
    inputs[path.string()] = {{"bytes", file_size(path)}, {"xxh128", hash_stream(file).hex()}};
  }
  Json cohorts = Json::object();
  for (const auto& [name, facts] : results.cohorts)
    cohorts[name] = {{"classes", facts.classes}, {"ranks", facts.ranks}, {"embedding", facts.embedding}};
  const Json json{{"format", "phenoproof_results"},
                  {"format_version", kResultFormat},
                  {"version", provenance.version},
                  {"build", provenance.build},
                  {"name", results.study},
                  {"study", to_json(provenance.study)},
                  {"study_folder", weakly_canonical(absolute(provenance.study_folder / ".")).string()},
                  {"inputs", inputs},
                  {"notes", results.notes},
                  {"warnings", results.warnings},
                  {"failures", results.failures},
                  {"waivers", results.waivers},
                  {"cohorts", cohorts},
                  {"baselines", results.baselines},
                  {"protocol", results.protocol},
                  {"threads", provenance.threads},
                  {"fits_run", provenance.fits_run},
                  {"seconds", provenance.seconds}};
  folder.stage("provenance.json", json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

Results read_results(const Path& folder) {
  const Setting record = read_record(folder);
  Results results = read_tables(folder);
  results.cells = read_cells(folder, [](const RunKey&) { return true; });
  results.study = record.at("name").text;
  results.notes = record.at("notes").as_names();
  results.warnings = record.at("warnings").as_names();
  results.failures = record.at("failures").as_names();
  results.baselines = record.at("baselines").as_names();
  results.protocol = record.at("protocol").text;
  for (const Setting& waiver : record.at("waivers").entries()) results.waivers[waiver.key] = waiver.text;
  for (const Setting& cohort : record.at("cohorts").entries())
    results.cohorts[cohort.key] = {cohort.at("classes").as_names(), cohort.at("ranks").as_names(),
                                   cohort.at("embedding").text};
  return results;
}

Setting read_recorded_study(const Path& folder) { return read_record(folder).at("study"); }

Path read_recorded_study_folder(const Path& folder) { return read_record(folder).at("study_folder").text; }

}  // namespace phenoproof
