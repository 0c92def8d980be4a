#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "harness/study/prepare_spec.hpp"
#include "harness/study/simulation_spec.hpp"
#include "harness/study/study_keys.hpp"

// The schema knows names, and the values of options. It accepts all that the parser does, which checks the
// rest.

namespace phenoproof {
namespace {

using Json = nlohmann::json;

Json only_these(Json properties) {
  return {{"properties", std::move(properties)}, {"additionalProperties", false}};
}

Json described(const StudyKeys& keys) {
  Json properties;
  for (const StudyKey& key : keys) properties[key.name]["description"] = key.help;
  return properties;
}

Json values_of(const OptionSpec& option) {
  Json values;
  if (option.kind == OptionKind::number || option.kind == OptionKind::count) {
    values = {{"type", option.kind == OptionKind::count ? "integer" : "number"},
              {"minimum", option.least},
              {"maximum", option.most}};
  } else if (option.kind == OptionKind::flag) {
    values = {{"type", "boolean"}};
  } else if (option.kind == OptionKind::word) {
    return {{"enum", option.words}};
  } else {
    values = Json::object();
  }
  return option.words.empty() ? values : Json{{"anyOf", {{{"enum", option.words}}, values}}};
}

Json described(const OptionSpecs& options) {
  Json properties = Json::object();
  for (const OptionSpec& option : options) {
    properties[option.name] = values_of(option);
    properties[option.name]["description"] =
        option.default_value.empty() ? option.help
                                     : fmt::format("{} (default: {})", option.help, option.default_value);
  }
  return properties;
}

// Any map with a path may pin its file.
Json with_download_keys(Json properties) {
  properties["url"] = {{"description", "where to fetch the file at 'path'"}};
  properties["sha256"] = {{"description", "of the file at 'path'"}};
  return properties;
}

Json reference_to(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

void narrow(Json& properties, const std::string& key, const Json& schema) { properties[key].update(schema); }

Json steps_schema() {
  Json steps{{"keep", {{"description", "for each of some columns, the values to keep"}}}};
  for (const StepKind& step : step_kinds()) {
    // An annotator's options depend on its tool.
    const std::string name = step.name.substr(0, step.name.find(' '));
    steps[name] =
        name == step.name ? only_these(with_download_keys(described(step.options))) : Json::object();
    steps[name]["description"] = name == step.name ? step.summary : "cell types, by one of several tools";
  }
  return {{"items", only_these(steps)}};
}

Json cohort_schema() {
  Json outcome = described(kOutcomeKeys);
  outcome.update(described(kSurvivalKeys));
  Json keys = with_download_keys(described(kCohortKeys));
  Names scales = kScaleNames;
  scales.emplace_back("none");
  narrow(keys, "values", {{"enum", scales}});
  narrow(keys, "simulate", only_these(described(simulation_options())));
  narrow(keys, "outcome", only_these(outcome));
  narrow(keys, "endpoints", {{"additionalProperties", only_these(outcome)}});
  narrow(keys, "prepare", steps_schema());
  return only_these(keys);
}

// An entry is of the method that it uses, or else that its key names. One that is `like` another is left
// open.
Json methods_schema(const Registry& registry, Json& definitions) {
  Json by_key;
  Json by_use = Json::array();
  Names names;
  for (const auto& method : registry.methods) {
    const MethodInfo info = method->info();
    Json keys = described(kMethodKeys);
    narrow(keys, "cross_validation", only_these(described(kCrossValidationKeys)));
    keys.update(described(info.options));
    definitions[info.name] = only_these(keys);
    const Json names_another{{"type", "object"},
                             {"anyOf", {{{"required", {"use"}}}, {{"required", {"like"}}}}}};
    by_key[info.name] = {{"description", info.summary},
                         {"if", names_another},
                         {"then", reference_to("named-entry")},
                         {"else", reference_to(info.name)}};
    by_use.push_back({{"if", {{"required", {"use"}}, {"properties", {{"use", {{"const", info.name}}}}}}},
                      {"then", reference_to(info.name)}});
    names.push_back(info.name);
  }
  definitions["named-entry"] = {{"type", "object"},
                                {"properties", {{"use", {{"enum", names}}}}},
                                {"anyOf", {{{"required", {"use"}}}, {{"required", {"like"}}}}},
                                {"allOf", by_use}};
  return {{"type", "object"}, {"properties", by_key}, {"additionalProperties", reference_to("named-entry")}};
}

Json perturbations_schema(const Registry& registry) {
  Json keys{{"cross", {{"description", "perturbations whose levels are also combined"}}}};
  for (const Perturbation& perturbation : registry.perturbations)
    keys[perturbation.name]["description"] =
        fmt::format("{}, as in {}", perturbation.summary, perturbation.example);
  return only_these(keys);
}

}  // namespace

ExitStatus schema_command(const Registry& registry, const Console& console) {
  Json definitions;
  Json keys = described(kStudyKeys);
  for (const std::string count : {"seed", "replicates", "bootstrap", "permutations"})
    narrow(keys, count, {{"type", "integer"}, {"minimum", 0}});
  narrow(keys, "cohorts", {{"type", "object"}, {"additionalProperties", cohort_schema()}});
  narrow(keys, "cross_validation", only_these(described(kCrossValidationKeys)));
  narrow(keys, "methods", methods_schema(registry, definitions));
  narrow(keys, "perturbations", perturbations_schema(registry));
  narrow(keys, "prepare", steps_schema());
  narrow(keys, "describe", only_these(described(kDescribeKeys)));
  narrow(keys, "expect", {{"items", only_these(described(kExpectationKeys))}});
  Json schema = only_these(keys);
  schema.update({{"$schema", "http://json-schema.org/draft-07/schema#"},
                 {"title", "A phenoproof study"},
                 {"type", "object"},
                 {"required", {"cohorts", "methods"}},
                 {"definitions", definitions}});
  console.print(schema.dump(1) + '\n');
  return ExitStatus::done;
}

}  // namespace phenoproof
