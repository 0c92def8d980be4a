#include <cmath>

#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {
namespace {

// Passes logs off as linear values. Data that is not logged first becomes log2(TPM + 1), as the study's was.
Cells mistake_for_linear(Cells cells, const Random& /*random*/) {
  if (cells.scale == Scale::features || cells.scale == Scale::scaled) return cells;
  cells.matrix = cells.matrix.transform([unlogged = is_unlogged(cells.scale)](size_t, SparseRow& row) {
    const double per_million = 1e6 / std::accumulate(row.values.begin(), row.values.end(), 0.0);
    row.filter([&](uint32_t, float& value) {
      if (unlogged) value = static_cast<float>(std::log2(1 + value * per_million));
      return value > 0;
    });
  });
  cells.scale = Scale::linear;
  return cells;
}

}  // namespace

Perturbation double_log() {
  return {"double_log", "log-normalises data that is already logged, in every cohort", "true",
          [](const Setting& entry, const Setting& /*methods*/) {
            if (entry.as_list().size() != 1 || !entry.as_list()[0].as_flag()) return std::vector<Level>{};
            return std::vector<Level>{{"true", [](Recipe& recipe) {
                                         recipe.cohort_edits.push_back({"double log", mistake_for_linear});
                                         return recipe.uses_genes() && recipe.scale != Scale::scaled;
                                       }}};
          }};
}

}  // namespace phenoproof::perturbations
