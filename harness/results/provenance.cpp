#include "harness/results/provenance.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace phenoproof {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const Setting& setting) {
  if (setting.kind == Setting::Kind::scalar) {
    const Json parsed = Json::parse(setting.text, nullptr, false);
    return parsed.is_number() || parsed.is_boolean() ? parsed : Json(setting.text);
  }
  Json json = setting.kind == Setting::Kind::list ? Json::array() : Json::object();
  for (const Setting& item : setting.items)
    (setting.is_map() ? json[item.key] : json.emplace_back()) = to_json(item);
  return json;
}

}  // namespace

void stage_provenance(const Provenance& provenance, const Results& results, ResultFolder& folder) {
  Json inputs = Json::object();
  for (const Path& path : provenance.inputs) {
    std::ifstream file(path, std::ios::binary);
    inputs[path.string()] = {{"bytes", file_size(path)}, {"xxh128", hash_stream(file).hex()}};
  }
  const Json json{{"format", "phenoproof_results"},
                  {"format_version", kResultFormat},
                  {"version", provenance.version},
                  {"build", provenance.build},
                  {"name", results.study},
                  {"study", to_json(provenance.study)},
                  {"inputs", inputs},
                  {"notes", results.notes},
                  {"failures", results.failures},
                  {"threads", provenance.threads},
                  {"fits_run", provenance.fits_run},
                  {"seconds", provenance.seconds}};
  folder.stage("provenance.json", json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace phenoproof
