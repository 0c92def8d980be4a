#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {

Perturbation variable_genes() {
  return {"variable_genes", "overrides how many variable genes a method takes", "[500, 5000]",
          each_level([](const Setting& level) {
            level.as_count(1);
            return [count = level.renamed("variable_genes")](Recipe& recipe) {
              return recipe.uses_genes() && recipe.scale != Scale::scaled && recipe.set_option(count);
            };
          })};
}

}  // namespace phenoproof::perturbations
