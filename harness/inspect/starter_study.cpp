#include "harness/inspect/starter_study.hpp"

#include <fmt/ranges.h>

#include <cctype>

namespace phenoproof {
namespace {

// fmt's escapes are among YAML's, and leave nothing that could command a terminal.
std::string yaml_scalar(const std::string& text) {
  const bool plain =
      !text.empty() && text[0] != '-' && text[0] != '.' && lower_case(text) != "null" &&
      std::ranges::all_of(text, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '/' || letter == '.' || letter == '-';
      });
  return plain ? text : fmt::format("{:?}", text);
}

std::string yaml_value(const Setting& setting) {
  if (setting.kind == Setting::Kind::scalar) return yaml_scalar(setting.text);
  Names parts;
  for (const Setting& item : setting.items)
    parts.push_back((setting.is_map() ? item.key + ": " : "") + yaml_value(item));
  return fmt::format("{}{}{}", setting.is_map() ? '{' : '[', fmt::join(parts, ", "),
                     setting.is_map() ? '}' : ']');
}

Setting cohort_keys(const Survey& survey) {
  Setting cohort = reading_keys(survey);
  if (survey.lacks_samples()) cohort.set(Setting::scalar("sample", kFillIn));
  cohort.set(Setting::scalar("values", name_of(survey.scale)));
  if (survey.has_missing_values) cohort.set(Setting::scalar("missing", "mean"));
  Setting blank;
  for (const char* key : {"column", "positive"}) blank.set(Setting::scalar(key, kFillIn));
  cohort.set((survey.outcomes.empty() ? blank : survey.outcomes[0].setting).renamed("outcome"));
  if (survey.rows_are_cells && !survey.cell_type.empty())
    cohort.set(Setting::scalar("cell_type", survey.cell_type));
  return cohort;
}

std::map<std::string, std::string> caveats_by_key(const Survey& survey) {
  std::map<std::string, std::string> caveats{
      {"features", "a guess: the numbers that do not look like metadata"},
      {"missing", "a missing value takes its gene's mean"},
      {"cell_type", "a guess"}};
  const SurveyRequest& named = survey.request;
  caveats["matrix"] = "a guess";
  if (survey.chosen_matrix > 0) caveats["matrix"] = "a guess: the first matrix has lost the genes' levels";
  if (survey.layout && !survey.layout->is_certain) caveats["rows"] = "a guess";
  if (named.units.sample.empty() && !survey.lacks_samples())
    caveats["sample"] =
        survey.units.sample == survey.units.patient ? "a guess: one sample for each patient" : "a guess";
  if (named.units.patient.empty()) caveats["patient"] = "a guess";
  caveats["values"] = survey.scale == Scale::log || survey.scale == Scale::log2
                          ? "a guess, above all the base: log, log2 or log10"
                          : "a guess";
  if (!survey.outcomes.empty())
    caveats["outcome"] = (named.outcome.empty() ? "a guess; " : "") + survey.outcomes[0].caveat;
  return caveats;
}

Names suitable_methods(const Survey& survey) {
  const OutcomeGuess outcome = survey.outcomes.empty() ? OutcomeGuess{} : survey.outcomes[0];
  const Table& columns = survey.cohort.metadata;
  const bool is_survival = outcome.setting.find("time") != nullptr;
  const bool per_sample = outcome.columns.empty() || survey.units.sample.empty() ||
                          is_constant_within(columns.at(outcome.columns[0]), columns.at(survey.units.sample));
  Names methods;
  if (survey.rows_are_cells && !is_survival)
    append(methods, {"pencil_stable: {}", "# pencil: {}  # the original method, which is slower"});
  if (per_sample && survey.scale != Scale::scaled)
    methods.emplace_back(is_survival ? "lasso_cox: {}" : "pseudobulk_logistic: {}");
  if (per_sample && survey.rows_are_cells && !survey.cell_type.empty())
    methods.push_back(fmt::format("composition: {{column: {}}}", yaml_scalar(survey.cell_type)));
  if (methods.empty()) methods.emplace_back("random: {}");
  return methods;
}

}  // namespace

std::string starter_study(const Survey& survey) {
  const std::string file = (survey.pattern.empty() ? Path(reading_keys(survey).at("path").text + "/")
                                                   : absolute(survey.request.file))
                               .parent_path()
                               .filename()
                               .string();
  const std::string name = yaml_scalar(file.substr(0, file.find('.', 1)));
  std::string text = fmt::format("study: {}\ncohorts:\n  main:\n", name);
  const std::map<std::string, std::string> caveats = caveats_by_key(survey);
  const Setting cohort = cohort_keys(survey);
  for (const Setting& entry : cohort.items)
    text += fmt::format("    {}: {}{}\n", entry.key, yaml_value(entry),
                        caveats.contains(entry.key) ? "  # " + caveats.at(entry.key) : "");
  return text + fmt::format("methods:\n  {}\nreplicates: 2\n", fmt::join(suitable_methods(survey), "\n  "));
}

}  // namespace phenoproof
