#pragma once

#include "harness/study/study_data.hpp"

namespace phenoproof {

// From a study's methods to recipes that a pipeline can take.

/// With those of its sources, as a perturbation receives it.
Recipe recipe_of(const MethodSpec& method, StudyData& data);

/// Finds each link's training cells and reads its gene lists, so that a step's key holds the genes themselves
/// and a method reads no file. Throws unless all of them suit their data.
Recipe settle_recipe(Recipe recipe, const Design& design, StudyData& data);

inline Recipe unperturbed_recipe(const MethodSpec& method, StudyData& data) {
  return settle_recipe(recipe_of(method, data), method.design, data);
}

/// A cohort with the truth that the recipe's scores are set against. A profile is the truth for a method that
/// predicts it; one that learns nothing is set against its own scores of the profile; any other has none.
const Selection& judged_selection(const Recipe& recipe, size_t cohort, StudyData& data);

/// Whether a method can read values on this scale.
bool reads_scale(const InputNeeds& needs, Scale scale);

}  // namespace phenoproof
