#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {
namespace {

// Drawn by name, so that every cohort loses the same genes.
Cells without_some_genes(const Cells& cells, double share, const Random& random) {
  const Indices kept = indices_where(cells.genes.size(), [&](size_t j) {
    return random.child(cells.cohort->genes[cells.genes[j]]).uniform() >= share;
  });
  return cells.select_genes(kept);
}

}  // namespace

Perturbation drop_genes() {
  return {"drop_genes", "removes each gene from every cohort with this probability, before genes are chosen",
          "[0.1, 0.5]",
          random_share("drop genes", &Recipe::cohort_edits, without_some_genes, &Recipe::uses_genes)};
}

}  // namespace phenoproof::perturbations
