#pragma once

#include "harness/expression/neighbourhood.hpp"
#include "harness/study/cohort_spec.hpp"
#include "harness/study/options.hpp"

namespace phenoproof {

struct StepKind {
  /// For `annotate`, with the tool after a space.
  std::string name;
  std::string summary;
  OptionSpecs options;
};

/// Every kind of `prepare` step but `keep`.
std::vector<StepKind> step_kinds();

/// A step, whose key is its kind, checked and with its defaults filled in.
Setting resolve_step(const Setting& step);

/// A list of steps, each a map with one key.
std::vector<Setting> parse_prepare(const Setting& steps);

/// Checks a level of the `annotation` perturbation: a map of steps.
Setting resolve_replacements(Setting choice);

/// The cohort's steps and `keep` once each entry of `choice` has replaced the last step of its kind. `none`
/// removes it. A new step goes before the last `keep`; with no such step, `keep` replaces the cohort's own.
std::pair<std::vector<Setting>, CellFilter> with_replacements(const CohortSpec& spec, const Setting& choice);

/// What the steps that cluster or lay out cells have in common.
OptionSpecs neighbourhood_options(size_t components, size_t neighbours);
NeighbourhoodOptions parse_neighbourhood(const Setting& options, const Cells& cells);

/// A cohort's `embedding`: obsm/NAME, or the options of one that is computed.
void check_embedding(const Setting& embedding);

}  // namespace phenoproof
