#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {
namespace {

// Genes arrive by descending variability, as vst ranks them, and ties keep that order.
Indices order_genes(const std::string& order, const Preprocessing& chosen, Random& random) {
  if (order == "random") return random.permutation(chosen.genes.size());
  Indices ascending = all_indices(chosen.genes.size());
  std::reverse(ascending.begin(), ascending.end());
  if (order.starts_with("name")) ascending = order_of(chosen.genes);
  if (order.starts_with("mean")) ascending = order_of(chosen.scaling.means);
  if (order.ends_with("descending")) std::reverse(ascending.begin(), ascending.end());
  return ascending;
}

}  // namespace

Perturbation gene_order() {
  static const Names orders{"name",
                            "name_descending",
                            "variance_ascending",
                            "variance_descending",
                            "mean_ascending",
                            "mean_descending",
                            "random"};
  return {
      "gene_order",
      "reorders the chosen genes as the learner receives them; the unperturbed order is variance_descending",
      "[" + list_some(orders, orders.size()) + "]", each_level([](const Setting& level) {
        return [order = orders[level.as_choice(orders)]](Recipe& recipe) {
          const auto reorder = [order](const Preprocessing& chosen, Random random) {
            return chosen.reordered(order_genes(order, chosen, random));
          };
          recipe.gene_edits.push_back(
              {"gene order " + order, reorder, order == "random" ? "gene order" : ""});
          return recipe.uses_expression();
        };
      })};
}

}  // namespace phenoproof::perturbations
