#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {

Perturbation cell_order() {
  return {"cell_order",
          "reorders the training cells as the learner receives them; they are otherwise sorted by name",
          "[reversed, random]", each_level([](const Setting& level) {
            return [shuffle = level.as_choice({"reversed", "random"}) == 1](Recipe& recipe) {
              const auto reorder = [shuffle](const Cells& cells, Random random) {
                Indices order = all_indices(cells.size());
                if (shuffle) {
                  random.shuffle(order);
                } else {
                  std::ranges::reverse(order);
                }
                return cells.select(order);
              };
              recipe.learner_edits.push_back(
                  {shuffle ? "shuffle cells" : "reverse cells", reorder, shuffle ? "cell order" : ""});
              return true;
            };
          })};
}

}  // namespace phenoproof::perturbations
