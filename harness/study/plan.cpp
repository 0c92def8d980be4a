#include "harness/study/plan.hpp"

#include <set>

namespace phenoproof {
namespace {

void add_embeddings(const Study& study, Plan& plan) {
  std::set<const Selection*> added;
  for (const PlannedSplit& split : plan.splits) {
    const CohortSpec& spec = *split.selection->spec;
    const bool wanted =
        spec.setting.find("embedding") != nullptr
            ? spec.find("embedding") != nullptr
            : split.method->emits.cell_labels || (study.describe.requested && split.key.split == kTrain);
    if (wanted && split.key.perturbation == kUnperturbed && added.insert(split.selection).second)
      plan.embeddings.push_back(
          {split.selection, plan.graph.want(add_embedding(plan.graph, *split.selection))});
  }
}

void add_level(Plan& plan, const Study& study, StudyData& data, const MethodSpec& method, Recipe recipe,
               RunKey key) {
  recipe = settle_recipe(std::move(recipe), method.design, data);
  const Folds& folds = data.folds(method.design);
  for (key.replicate = 0; key.replicate < study.replicates; ++key.replicate) {
    Pipeline pipeline(plan.graph, recipe, folds, Random(hash_of(study.seed, key.replicate)),
                      Pipeline::Keep::results);
    for (PlannedSplit& split : plan_splits(pipeline, method, data, key)) {
      for (const Step<Scored> part : split.parts) plan.graph.want(part);
      plan.splits.push_back(std::move(split));
    }
    if (key.perturbation == kUnperturbed && key.replicate == 0)
      plan.models.push_back({&method, plan.graph.want(pipeline.fit())});
  }
}

}  // namespace

std::vector<PlannedSplit> plan_splits(Pipeline& pipeline, const MethodSpec& method, StudyData& data,
                                      RunKey key) {
  const Recipe& recipe = pipeline.recipe();
  std::vector<PlannedSplit> splits;
  const auto add = [&](const Selection& judged, const std::string& split, std::vector<Step<Scored>> parts) {
    key.cohort = judged.cells.cohort->name;
    key.split = split;
    const OutcomeType learned = recipe.output_type();
    const bool alike = !judged.outcomes || judged.outcomes->type.kind == learned.kind;
    splits.push_back({key, &method, &judged, alike ? learned : judged.outcomes->type, std::move(parts),
                      recipe.uses_seed(), split == kCrossValidated && pipeline.folds().overlap});
  };
  if (!method.design.untrained) {
    const Selection& train = judged_selection(recipe, recipe.cohort, data);
    add(train, kTrain, {pipeline.score_training()});
    std::vector<Step<Scored>> held_out;
    for (uint32_t fold = 0; fold < pipeline.folds().count(); ++fold)
      held_out.push_back(pipeline.score_fold(fold));
    if (!held_out.empty()) add(train, kCrossValidated, held_out);
  }
  for (const size_t cohort : method.design.test) {
    const Selection& test = judged_selection(recipe, cohort, data);
    add(test, kTest,
        {method.design.untrained ? pipeline.trained_on(test).score_training()
                                 : pipeline.score_other(test, ScaleBy::own_cells)});
  }
  return splits;
}

Plan make_plan(const Study& study, StudyData& data) {
  Plan plan;
  for (const MethodSpec& method : study.methods) {
    const Recipe unperturbed = recipe_of(method, data);
    add_level(plan, study, data, method, unperturbed, {method.name, kUnperturbed, kBaseline});
    for (const PerturbationSpec& perturbation : study.perturbations) {
      for (const Level& level : perturbation.levels) {
        const RunKey key{method.name, perturbation.name, level.name, 0,
                         study.cohorts[method.design.train].name()};
        Recipe recipe = unperturbed;
        recipe.change(level.apply) ? add_level(plan, study, data, method, recipe, key)
                                   : plan.skipped.push_back(key);
      }
    }
  }
  add_embeddings(study, plan);
  return plan;
}

}  // namespace phenoproof
