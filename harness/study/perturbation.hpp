#pragma once

#include "harness/study/cell_filter.hpp"
#include "harness/study/method.hpp"

namespace phenoproof {

struct Selection;

/// A change to one stage of a run. It becomes a step of the plan.
template <class Value>
struct Edit {
  /// Says exactly what it does: equal descriptions are taken for equal edits.
  std::string description;
  std::function<Value(const Value&, Random)> apply;
  /// Names the edit's random stream, and so makes it differ between replicates. Empty if it draws nothing.
  std::string random_purpose = {};
};

/// The outcomes that a method is trained on, by row of their cohort. Runs are judged against the true ones.
struct TrainingOutcomes {
  std::shared_ptr<const Cohort> cohort;
  Outcomes outcomes;
};

/// What one run does. A perturbation edits it before planning; the stages are in the order that they act.
struct Recipe {
  std::string method_name;
  const Method* method = nullptr;
  /// A map of `prepare` steps and `keep`, each of which replaces a cohort's own.
  Setting cell_choice;
  /// On the cells of every cohort.
  std::vector<Edit<Cells>> cohort_edits;
  /// On the cells that are trained on. Held-out cells stay whole.
  std::vector<Edit<Cells>> training_edits;
  std::vector<Edit<TrainingOutcomes>> outcome_edits;
  /// On the training cells once the genes are chosen, as the learner receives them.
  std::vector<Edit<Cells>> learner_edits;
  /// On the chosen genes, as the learner receives them.
  std::vector<Edit<Preprocessing>> gene_edits;
  Setting options;
  /// Gives the fits other random streams.
  size_t seed_shift = 0;
  /// The methods that it takes labels, features or genes from, each once.
  std::vector<Recipe> sources;
  /// The names of the first two, or empty.
  std::string labels_from = {};
  std::string features_from = {};
  /// The position of the cohort that it is trained on, and those cells once they are chosen.
  size_t cohort = 0;
  const Selection* train = nullptr;
  std::shared_ptr<const std::vector<GeneCollection>> collections = {};
  /// In place of its replicate's stream, for a source that permutations leave alone.
  std::optional<Random> stream = {};
  /// It is trained on whole samples in a study that also has cells, so choosing cells means nothing to it.
  bool bulk = false;

  /// Of the training cohort, for a perturbation to judge whether it applies.
  OutcomeType outcome_type;
  Scale scale = Scale::counts;

  InputNeeds needs() const { return method->needs(options); }
  bool uses_seed() const;
  OutcomeType output_type() const { return method->info().scored_as(outcome_type); }
  const Recipe* source(const std::string& name) const;
  /// Makes a change to whichever of this recipe and its sources it applies to. False if that is none.
  bool change(const std::function<bool(Recipe&)>& apply);
  bool uses_expression() const { return needs().reads_matrix(); }

  bool uses_genes() const { return uses_expression() && scale != Scale::features; }

  /// Overrides one of the method's options. False if it has none by that key.
  bool set_option(const Setting& value);
};

struct Level {
  std::string name;
  /// False if the level does not apply to the recipe's method or data.
  std::function<bool(Recipe&)> apply;
};

/// Checks a study's entry and turns it into levels. `methods` is the study's, with every option filled in.
using ParseLevels = std::function<std::vector<Level>(const Setting& entry, const Setting& methods)>;

struct Perturbation {
  std::string name;
  std::string summary;
  /// Levels as a study would give them.
  std::string example;
  ParseLevels parse;
};

/// A list of values, each its own name, or a map that names each value.
std::vector<Setting> named_levels(const Setting& entry);

/// A parser for a perturbation whose levels are named values.
ParseLevels each_level(std::function<std::function<bool(Recipe&)>(const Setting&)> parse_level);

/// A parser for a perturbation whose levels are shares, and which adds `edit(value, share, random)` to one
/// stage.
template <class Value, class Apply>
ParseLevels random_share(const std::string& purpose, std::vector<Edit<Value>> Recipe::* stage, Apply edit,
                         const std::function<bool(const Recipe&)>& applies = {}) {
  return each_level([=](const Setting& level) {
    const double share = level.as_number();
    if (share <= 0 || share > 1)
      level.fail("expected a share above 0 and at most 1, found '{}'.", level.text);
    return [=](Recipe& recipe) {
      const auto apply = [edit, share](const Value& value, Random random) {
        return edit(value, share, random);
      };
      (recipe.*stage).push_back({fmt::format("{} {}", purpose, share), apply, purpose});
      return !applies || applies(recipe);
    };
  });
}

/// A share of a count, rounded, but at least one.
size_t share_of(size_t count, double share);

/// The methods and perturbations that a study may name.
struct Registry {
  std::vector<std::shared_ptr<const Method>> methods;
  std::vector<Perturbation> perturbations;
  /// Stands for all their code, so that steps stored by other code are never served.
  std::string build = {};
};

}  // namespace phenoproof
