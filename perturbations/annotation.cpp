#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {

Perturbation annotation() {
  return {"annotation",
          "replaces every cohort's keep; variable genes and scaling are redone for the new cells",
          "{celltypist: {keep: {celltypist_label: [CD8 T]}}}", each_level([](const Setting& level) {
            level.allow_keys({"keep"});
            return [keep = CellFilter(level.at("keep"))](Recipe& recipe) {
              recipe.keep = keep;
              return true;
            };
          })};
}

}  // namespace phenoproof::perturbations
