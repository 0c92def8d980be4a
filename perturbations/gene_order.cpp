#include "perturbations/perturbations.hpp"

#include "harness/expression/gene_matching.hpp"

namespace phenoproof::perturbations {
namespace {

// Genes arrive by descending variability, as vst ranks them, and ties keep that order.
Indices order_genes(const std::string& order, const Preprocessing& chosen, Random& random) {
  if (order == "random") return random.permutation(chosen.genes.size());
  Indices ascending = all_indices(chosen.genes.size());
  std::ranges::reverse(ascending);
  if (order.starts_with("name")) ascending = order_of(chosen.genes);
  if (order.starts_with("mean")) ascending = order_of(chosen.scaling.means);
  if (order.ends_with("descending")) std::ranges::reverse(ascending);
  return ascending;
}

// For a method that takes every gene. Constant ones go last.
Cells reorder_all(const Cells& cells, const std::string& order, Random& random) {
  const Preprocessing varying = learn_preprocessing(cells, {.variable_genes = cells.genes.size()});
  Indices columns =
      match_genes({pick(varying.genes, order_genes(order, varying, random))}, cells.gene_names());
  const Indices position = invert(columns, cells.genes.size());
  append(columns, indices_where(position.size(), [&](size_t j) { return position[j] == kAbsent; }));
  return cells.select_genes(columns);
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
          const std::string purpose = order == "random" ? "gene order" : "";
          if (recipe.needs().whole == WholeMatrix::no) {
            recipe.gene_edits.push_back({"gene order " + order, reorder, purpose});
          } else {
            recipe.cohort_edits.push_back(
                {"gene order " + order,
                 [order](const Cells& cells, Random random) { return reorder_all(cells, order, random); },
                 purpose});
          }
          return recipe.uses_expression();
        };
      })};
}

}  // namespace phenoproof::perturbations
