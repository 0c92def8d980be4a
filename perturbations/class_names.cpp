#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {
namespace {

TrainingOutcomes reverse_classes(TrainingOutcomes known, const Random& /*random*/) {
  OutcomeType& type = known.outcomes.type;
  const size_t last = type.classes.size() - 1;
  std::ranges::reverse(type.classes);
  type.positive = last - type.positive;
  for (double& value : known.outcomes.values) value = static_cast<double>(last) - value;
  return known;
}

}  // namespace

Perturbation class_names() {
  return {"class_names", "hands the learner the classes in reverse, as names that sort the other way would",
          "[reversed]", each_level([](const Setting& level) {
            level.as_choice({"reversed"});
            return [](Recipe& recipe) {
              recipe.outcome_edits.push_back({"reverse classes", reverse_classes});
              return recipe.outcome_type.has_classes();
            };
          })};
}

}  // namespace phenoproof::perturbations
