#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {

Perturbation class_weights() {
  return {"class_weights", "overrides the class_weights of each method that has them",
          "{equal: {NR: 1, R: 1}, triple: {NR: 1, R: 3}}", each_level([](const Setting& level) {
            if (parse_number(level.text))
              level.fail("each set of weights needs a name, as in {{triple: {{NR: 1, R: 3}}}}.");
            return [weights = level.renamed("class_weights")](Recipe& recipe) {
              return recipe.outcome_type.has_classes() && recipe.set_option(weights);
            };
          })};
}

}  // namespace phenoproof::perturbations
