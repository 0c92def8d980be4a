#include "harness/study/prepare_spec.hpp"
#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {

Perturbation annotation() {
  return {"annotation",
          "replaces keep or other prepare steps in every cohort; variable genes and scaling are redone for "
          "the new cells",
          "{manual: {keep: {manual_label: [CD8 T]}}, markers: {annotate: {use: sctype}}}",
          each_level([](const Setting& level) {
            return [choice = resolve_replacements(level)](Recipe& recipe) {
              recipe.cell_choice = choice;
              return !recipe.bulk;
            };
          })};
}

}  // namespace phenoproof::perturbations
