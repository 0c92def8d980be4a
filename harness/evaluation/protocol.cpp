#include "harness/evaluation/protocol.hpp"

#include <fmt/ranges.h>
#include <set>

#include "harness/evaluation/verdict_rule.hpp"
#include "harness/study/prepare_spec.hpp"

namespace phenoproof {
namespace {

std::string plainly(const Setting& setting) {
  if (setting.kind == Setting::Kind::scalar) return setting.text;
  Names parts;
  for (const Setting& item : setting.items)
    parts.push_back(setting.is_map() ? fmt::format("{} {}", item.key, plainly(item)) : plainly(item));
  return parts.size() == 1 ? parts[0] : fmt::format("({})", list_some(parts, 12));
}

// The options that are not at their defaults.
Names chosen_options(const OptionSpecs& specs, const Setting& options) {
  Names chosen;
  for (const OptionSpec& spec : specs) {
    const Setting& value = options.at(spec.name);
    if (value.canonical() != default_of(spec).canonical())
      chosen.push_back(fmt::format("{} = {}", spec.name, plainly(value)));
  }
  return chosen;
}

std::string describe_steps(const CohortSpec& spec) {
  Names steps;
  for (const Setting& step : spec.prepare) {
    const std::string name = step.key == "annotate" ? "annotate " + step.at("use").text : step.key;
    std::string text = "keep " + plainly(step);
    for (const StepKind& kind : step_kinds()) {
      if (kind.name != name) continue;
      const Names chosen = chosen_options(kind.options, step);
      text = chosen.empty() ? name : fmt::format("{} ({})", name, fmt::join(chosen, ", "));
    }
    steps.push_back(text);
  }
  if (const Setting* keep = spec.find("keep")) steps.push_back("keep " + plainly(*keep));
  return fmt::format("{}", fmt::join(steps, "; "));
}

std::string describe_cohort(const Selection& selection) {
  const Cells& cells = selection.cells;
  const size_t samples = cells.by_sample().size();
  const std::string steps = describe_steps(*selection.spec);
  std::string text = fmt::format("The cohort {} gave {}{} from {}{}", cells.cohort->name,
                                 samples < cells.size() ? count_of(cells.size(), "cell") + " in " : "",
                                 count_of(samples, "sample"), count_of(cells.count_patients(), "patient"),
                                 steps.empty() ? "" : fmt::format(" after these steps: {}", steps));
  if (selection.outcomes) {
    const Names& classes = selection.outcomes->type.classes;
    const OutcomeSpec& outcome = *selection.spec->outcome;
    text += ". Its outcome was " + (outcome.kind() == OutcomeKind::profile
                                        ? "the profile of " + outcome.profile_source().text
                                        : list_in_words(outcome.columns()));
    const Names ranks = selection.spec->outcome->ranks();
    if (!classes.empty())
      text += fmt::format(
          " ({})", classes.size() == 2 ? classes[1] + " against " + classes[0] : list_in_words(classes));
    if (!ranks.empty()) text += fmt::format(" (in the order {})", fmt::join(ranks, ", "));
    if (selection.judged_per_cell) text += ", which varied within samples and was judged per cell";
  }
  if (selection.spec->min_cells > 1)
    text +=
        fmt::format(", and samples of under {} were not scored", count_of(selection.spec->min_cells, "cell"));
  return text + ".";
}

std::string describe_folds(const CrossValidation& design, size_t folds) {
  if (design.repeated)
    return fmt::format("judged in {} of whole patients", count_of(folds, "repeated split"));
  if (!design.holdout) return fmt::format("cross-validated in {} folds of whole patients", folds);
  return design.by_cell ? "judged on held-out cells of the same patients"
                        : "judged on one given set of held-out patients";
}

std::string describe_design(const MethodSpec& method, const Plan& plan) {
  Names parts;
  Names tested;
  for (const PlannedSplit& split : plan.splits) {
    if (split.method != &method || split.key.perturbation != kUnperturbed || split.key.replicate > 0)
      continue;
    if (split.key.split == kTrain) parts.push_back("trained on " + split.key.cohort);
    if (split.key.split == kCrossValidated)
      parts.push_back(describe_folds(*method.design.cross_validation, split.parts.size()));
    if (split.key.split == kTest) tested.push_back(split.key.cohort);
  }
  if (!tested.empty()) parts.push_back("tested on " + list_in_words(tested));
  return list_in_words(parts);
}

Names describe_methods(const Study& study, const Plan& plan) {
  Names sentences;
  Names designs;
  std::vector<Names> followers;
  for (const MethodSpec& method : study.methods) {
    const MethodInfo info = method.method->info();
    const Names chosen = chosen_options(info.options, method.options);
    sentences.push_back(fmt::format("The method {} was {}{}.", method.name, info.summary,
                                    chosen.empty() ? "" : fmt::format(" ({})", fmt::join(chosen, ", "))));
    if (!method.features_from.empty())
      sentences.push_back(fmt::format("Its features were the scores of {}.", method.features_from));
    const std::string design = describe_design(method, plan);
    if (!position_of(designs, design)) designs.push_back(design);
    followers.resize(designs.size());
    followers[*position_of(designs, design)].push_back(method.name);
  }
  for (size_t k = 0; k < designs.size(); ++k) {
    const std::string subject = designs.size() == 1 ? (study.methods.size() == 1 ? "It was" : "Each was")
                                                    : fmt::format("{} {}", list_in_words(followers[k]),
                                                                  followers[k].size() == 1 ? "was" : "were");
    sentences.push_back(fmt::format("{} {}.", subject, designs[k]));
  }
  return sentences;
}

Names describe_statistics(const Study& study, const Plan& plan) {
  const auto any_split = [&](const auto& test) { return std::ranges::any_of(plan.splits, test); };
  const bool folds = any_split([](const PlannedSplit& split) { return split.key.split == kCrossValidated; });
  Names sentences;
  if (folds)
    sentences.emplace_back(
        "Gene selection, scaling and all that uses the outcome were repeated within each fold, and "
        "cross-validated figures compare samples within folds.");
  if (study.replicates > 1)
    sentences.push_back(
        fmt::format("Each run was repeated with {} seeds, and the median is reported.", study.replicates));
  if (study.bootstrap > 0) {
    sentences.push_back(fmt::format(
        "The 95% intervals come from {} of whole patients{}.",
        count_of(study.bootstrap, "stratified bootstrap draw"),
        folds ? " or, for cross-validated figures, from a formula with its variance doubled" : ""));
  }
  if (study.permutations > 0)
    sentences.push_back(fmt::format(
        "Permutation p values come from {} of the whole pipeline on outcomes shuffled between patients.",
        count_of(study.permutations, "refit")));
  if (study.methods.size() > 1 &&
      any_split([](const PlannedSplit& split) { return split.key.split != kTrain; }))
    sentences.emplace_back(
        "Methods were compared on the held-out samples that both scored, by DeLong's test for AUCs and the "
        "bootstrap for correlations and C-indices, with Holm's adjustment.");
  if (study.calibrate)
    sentences.emplace_back("Probabilities were calibrated on the cross-validated scores by Platt's method.");
  Names perturbations;
  for (const PerturbationSpec& spec : study.perturbations) {
    Names levels;
    for (const Level& level : spec.levels) levels.push_back(level.name);
    perturbations.push_back(fmt::format("{} ({})", spec.name, list_some(levels, 8)));
  }
  if (perturbations.empty()) return sentences;
  sentences.push_back(
      fmt::format("We perturbed {}. A result was called sensitive if it differed from the unperturbed runs "
                  "by more than seeds do (energy test, p ≤ 0.05) and by more than {} in AUC or correlation, "
                  "or {} in overlap or score.",
                  list_in_words(perturbations), kAucMargin, kOverlapMargin));
  return sentences;
}

}  // namespace

std::string describe_protocol(const Study& study, const Plan& plan, std::string_view version) {
  Names sentences{fmt::format("We used phenoproof {} with seed {}, and default options except where stated.",
                              version, study.seed)};
  std::set<const CohortSpec*> seen;
  for (const PlannedSplit& split : plan.splits) {
    if (split.key.perturbation == kUnperturbed && seen.insert(split.selection->spec).second)
      sentences.push_back(describe_cohort(*split.selection));
  }
  append(sentences, describe_methods(study, plan));
  append(sentences, describe_statistics(study, plan));
  return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace phenoproof
