#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {

Perturbation reseed() {
  return {"reseed", "changes only the fits' seeds: a negative control for the verdicts", "[1, 2]",
          each_level([](const Setting& level) {
            return [shift = level.as_count(1)](Recipe& recipe) {
              recipe.seed_shift = shift;
              return recipe.needs().seed;
            };
          })};
}

}  // namespace phenoproof::perturbations
