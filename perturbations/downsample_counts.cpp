#include <cmath>

#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {
namespace {

// Each cell has a stream of its own, so it is thinned alike whenever and in whichever fold it is read.
Cells thin(Cells cells, double share, const Random& random) {
  if (cells.scale != Scale::counts) return cells;
  cells.matrix = cells.matrix.transform(
      [cohort = cells.cohort, rows = cells.rows, share, random](size_t cell, SparseRow& row) {
        Random own = random.child(cohort->cells[rows[cell]]);
        row.filter([&](uint32_t, float& count) {
          const double whole = std::floor(count);
          count = static_cast<float>(own.binomial(whole, share) + (count - whole) * share);
          return count > 0;
        });
      });
  return cells;
}

}  // namespace

Perturbation downsample_counts() {
  return {"downsample_counts", "keeps each count with this probability, in every cohort of counts",
          "[0.5, 0.25]",
          random_share("downsample counts", &Recipe::cohort_edits, thin, [](const Recipe& recipe) {
            return recipe.uses_genes() && recipe.scale == Scale::counts;
          })};
}

}  // namespace phenoproof::perturbations
