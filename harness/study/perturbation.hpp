#pragma once

#include "harness/study/cell_filter.hpp"
#include "harness/study/method.hpp"

namespace phenoproof {

/// A change to one stage of a run. It becomes a step of the plan.
template <class Value>
struct Edit {
  /// Says exactly what it does: equal descriptions are taken for equal edits.
  std::string description;
  std::function<Value(const Value&, Random)> apply;
  /// Names the edit's random stream, and so makes it differ between replicates. Empty if it draws nothing.
  std::string random_purpose = {};
};

/// What one run does. A perturbation edits it before planning; the stages are in the order that they act.
struct Recipe {
  std::string method_name;
  const Method* method = nullptr;
  /// Replaces each cohort's own.
  std::optional<CellFilter> keep;
  /// On the chosen genes, as the learner receives them.
  std::vector<Edit<Preprocessing>> gene_edits;
  Setting options;

  /// Of the training cohort, for a perturbation to judge whether it applies.
  OutcomeType outcome_type;
  Scale scale = Scale::counts;

  bool uses_expression() const { return method->needs(options).expression.has_value(); }

  /// Overrides one of the method's options. False if it has none by that key.
  bool set_option(const Setting& value) {
    if (options.find(value.key) == nullptr) return false;
    options.set(value);
    options = resolve_options(method->info().options, options);
    return true;
  }
};

struct Level {
  std::string name;
  /// False if the level does not apply to the recipe's method or data.
  std::function<bool(Recipe&)> apply;
};

struct Perturbation {
  std::string name;
  std::string summary;
  /// Levels as a study would give them.
  std::string example;
  /// Checks a study's entry and turns it into levels.
  std::function<std::vector<Level>(const Setting&)> parse;
};

/// A list of values, each its own name, or a map that names each value.
std::vector<Setting> named_levels(const Setting& entry);

/// A parser for a perturbation whose levels are named values.
std::function<std::vector<Level>(const Setting&)> each_level(
    std::function<std::function<bool(Recipe&)>(const Setting&)> parse_level);

/// The methods and perturbations that a study may name.
struct Registry {
  std::vector<std::shared_ptr<const Method>> methods;
  std::vector<Perturbation> perturbations;
};

}  // namespace phenoproof
