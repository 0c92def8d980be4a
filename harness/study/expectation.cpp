#include "harness/study/expectation.hpp"

#include <fmt/ranges.h>

#include "harness/results/tables.hpp"
#include "harness/study/study.hpp"

namespace phenoproof {
namespace {

void check_level(const Setting& entry, const Study& study) {
  Names perturbations{kUnperturbed, kSeed};
  std::vector<Names> levels{{kBaseline}, {kBaseline}};
  for (const PerturbationSpec& spec : study.perturbations) {
    perturbations.push_back(spec.name);
    Names& names = levels.emplace_back();
    for (const Level& level : spec.levels) names.push_back(level.name);
  }
  if (const Setting* level = entry.find("level"))
    level->as_choice(levels[entry.at("perturbation").as_choice(perturbations)]);
  if (const Setting* perturbation = entry.find("perturbation")) perturbation->as_choice(perturbations);
}

void parse_range(const Setting& entry, Expectation& expectation) {
  if (const Setting* value = entry.find("value")) {
    const double tolerance = entry.at("tolerance").as_number(0);
    expectation.least = value->as_number() - tolerance;
    expectation.most = value->as_number() + tolerance;
  } else if (entry.find("tolerance") != nullptr ||
             (entry.find("min") == nullptr && entry.find("max") == nullptr)) {
    entry.fail("say what is expected with min, max, value and tolerance, or verdict.");
  }
  if (const Setting* least = entry.find("min"))
    expectation.least = std::max(expectation.least, least->as_number());
  if (const Setting* most = entry.find("max"))
    expectation.most = std::min(expectation.most, most->as_number());
  if (expectation.least > expectation.most) entry.fail("no value can meet this.");
}

Expectation parse_on_labels(const Setting& entry, const Study& study) {
  entry.allow_keys({"name", "source", "method", "versus", "cohort", "label", "metric", "output", "min", "max",
                    "value", "tolerance"});
  entry.at("label").as_text();
  entry.at("output").as_text();
  Names labellers{kOutcomeLabels};
  for (const MethodSpec& method : study.methods) {
    if (method.emits.cell_labels) labellers.push_back(method.name);
  }
  entry.at("method").as_choice(labellers);
  if (const Setting* versus = entry.find("versus")) versus->as_choice(labellers);
  Expectation expectation{entry};
  parse_range(entry, expectation);
  return expectation;
}

}  // namespace

std::string Expectation::operator[](std::string_view key) const {
  const Setting* const value = setting.find(key);
  return value != nullptr ? value->text : "";
}

std::string Expectation::describe() const {
  const Expectation& self = *this;
  if (!self["name"].empty()) return self["name"];
  Names subject;
  for (const std::string_view key : {"method", "versus", "perturbation", "level", "cohort", "split",
                                     "endpoint", "label", "metric", "output", "aspect", "replicate"}) {
    if (!self[key].empty())
      subject.push_back(key == "versus" || key == "replicate" ? fmt::format("{} {}", key, self[key])
                                                              : self[key]);
  }
  Names wanted;
  if (!verdicts.empty()) wanted.push_back(fmt::format("{}", fmt::join(verdicts, " or ")));
  if (!self["value"].empty())
    wanted.push_back(fmt::format("within {} of {}", self["tolerance"], self["value"]));
  if (!self["min"].empty()) wanted.push_back("at least " + self["min"]);
  if (!self["max"].empty()) wanted.push_back("at most " + self["max"]);
  return fmt::format("{}: {}", fmt::join(subject, " "), fmt::join(wanted, " and "));
}

Expectation parse_expectation(const Setting& entry, const Study& study) {
  Expectation expectation{entry};
  if (entry.find("metric") != nullptr && position_of(kLabelMetrics, entry.at("metric").text))
    return parse_on_labels(entry, study);
  Names keys{"name", "source", "method", "perturbation", "level", "cohort", "verdict"};
  if (const Setting* verdicts = entry.find("verdict")) {
    keys.emplace_back("aspect");
    entry.allow_keys(keys);
    entry.at("perturbation");
    for (const Setting& verdict : verdicts->as_list())
      expectation.verdicts.push_back(kVerdictNames[verdict.as_choice(kVerdictNames)]);
    if (const Setting* aspect = entry.find("aspect"))
      aspect->as_choice({"labels", "genes", "scores", "auc", "spearman", "c_index"});
  } else {
    keys.insert(keys.end(), {"split", "metric", "output", "endpoint", "replicate", "versus", "min", "max",
                             "value", "tolerance"});
    entry.allow_keys(keys);
    entry.at("metric");
    parse_range(entry, expectation);
  }
  for (const Setting& value : entry.entries()) {
    if (value.key != "verdict") value.as_text();
  }
  const Names methods = study.resolved.at("methods").keys();
  const MethodSpec& method = study.methods[entry.at("method").as_choice(methods)];
  const Design& design = method.design;
  Names metrics = kMetricNames;
  metrics.emplace_back("jaccard");
  append(metrics, method.emits.figures);
  append(metrics, kLabelMetrics);
  if (const Setting* metric = entry.find("metric")) metric->as_choice(metrics);
  if (const Setting* versus = entry.find("versus")) versus->as_choice(methods);
  if (const Setting* cohort = entry.find("cohort")) cohort->as_choice(study.resolved.at("cohorts").keys());
  if (const Setting* replicate = entry.find("replicate")) replicate->as_count(0, study.replicates - 1);
  if (const Setting* split = entry.find("split")) {
    split->as_choice({kTrain, kCrossValidated, kTest});
  } else if (expectation.verdicts.empty() && design.test.empty() && !design.cross_validation) {
    entry.fail("this method has no held-out figures. Add 'split: train' for its training figures.");
  }
  check_level(entry, study);
  return expectation;
}

}  // namespace phenoproof
