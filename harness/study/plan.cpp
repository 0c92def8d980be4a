#include "harness/study/plan.hpp"

namespace phenoproof {
namespace {

// Options that name classes or columns can only be checked against the data.
void check_options(const Recipe& recipe, const Cohort& cohort) {
  for (const OptionSpec& spec : recipe.method->info().options) {
    const Setting& value = recipe.options.at(spec.name);
    if (position_of(spec.words, value.text)) continue;
    if (spec.kind == OptionKind::column) find_column(cohort, value);
    if (spec.kind != OptionKind::class_weights) continue;
    if (!recipe.outcome_type.has_classes()) value.fail("the outcome has no classes to weigh.");
    weights_by_class(value, recipe.outcome_type.classes);
  }
}

void check_needs(const Recipe& recipe, const Selection& selection) {
  check_options(recipe, *selection.cells.cohort);
  const std::optional<OutcomeSpec>& outcome = selection.spec->outcome;
  const Cohort& cohort = *selection.cells.cohort;
  for (const std::string& name : recipe.method->needs(recipe.options).columns) {
    if (outcome && name == outcome->setting().at("column").text)
      recipe.options.fail("it would read the column '{}', which is the outcome.", name);
    if (find_column(cohort, name, recipe.options).select(selection.cells.rows).levels().empty()) {
      recipe.options.fail("column '{}' of cohort '{}' has no values.", name, cohort.name);
    }
  }
}

void check_recipe(const Recipe& recipe, const Design& design, StudyData& data) {
  const Selection& train = data.selection(design.train, recipe.keep);
  const InputNeeds needs = recipe.method->needs(recipe.options);
  check_needs(recipe, train);
  if (train.judged_per_cell && (needs.pseudobulk || !needs.columns.empty())) {
    recipe.options.fail("it learns from whole samples, but the outcome varies within them.");
  }
  for (const size_t cohort : design.test) {
    check_needs(recipe, data.selection(cohort, recipe.keep));
    data.check_transfer(design.train, cohort, recipe.keep, needs);
  }
}

void add_level(Plan& plan, const Study& study, StudyData& data, const MethodSpec& method,
               const Recipe& recipe, RunKey key) {
  check_recipe(recipe, method.design, data);
  const Folds folds = data.folds(method.design);
  for (key.replicate = 0; key.replicate < study.replicates; ++key.replicate) {
    Pipeline pipeline(plan.graph, recipe, data.selection(method.design.train, recipe.keep),
                      Random(hash_of(study.seed, key.replicate)), Pipeline::Keep::results);
    for (PlannedSplit& split : plan_splits(pipeline, method, folds, data, key)) {
      for (const Step<Scored> part : split.parts) plan.graph.want(part);
      plan.splits.push_back(std::move(split));
    }
    if (key.perturbation == kUnperturbed && key.replicate == 0)
      plan.models.push_back({&method, plan.graph.want(pipeline.fit_all())});
  }
}

}  // namespace

Recipe unperturbed_recipe(const MethodSpec& method, StudyData& data) {
  const Selection& train = data.selection(method.design.train);
  return {.method_name = method.name,
          .method = method.method,
          .options = method.options,
          .outcome_type = train.outcomes->type,
          .scale = train.cells.scale};
}

std::vector<PlannedSplit> plan_splits(Pipeline& pipeline, const MethodSpec& method, const Folds& folds,
                                      StudyData& data, RunKey key) {
  std::vector<PlannedSplit> splits;
  const auto add = [&](const Selection& selection, const std::string& split,
                       std::vector<Step<Scored>> parts) {
    key.cohort = selection.cells.cohort->name;
    key.split = split;
    splits.push_back({key, &method, &selection, pipeline.recipe().outcome_type, std::move(parts)});
  };
  add(pipeline.train(), kTrain, {pipeline.score_training()});
  std::vector<Step<Scored>> held_out;
  for (uint32_t fold = 0; fold < folds.count; ++fold) held_out.push_back(pipeline.score_fold(folds, fold));
  if (folds.count > 0) add(pipeline.train(), kCrossValidated, held_out);
  for (const size_t cohort : method.design.test) {
    const Selection& test = data.selection(cohort, pipeline.recipe().keep);
    add(test, kTest, {pipeline.score_other(pipeline.fit_all(), test, ScaleBy::own_cells)});
  }
  return splits;
}

Plan make_plan(const Study& study, StudyData& data) {
  Plan plan;
  for (const MethodSpec& method : study.methods) {
    const Recipe unperturbed = unperturbed_recipe(method, data);
    add_level(plan, study, data, method, unperturbed, {method.name, kUnperturbed, kBaseline});
    for (const PerturbationSpec& perturbation : study.perturbations) {
      for (const Level& level : perturbation.levels) {
        const RunKey key{method.name, perturbation.name, level.name, 0,
                         study.cohorts[method.design.train].name()};
        Recipe recipe = unperturbed;
        level.apply(recipe) ? add_level(plan, study, data, method, recipe, key) : plan.skipped.push_back(key);
      }
    }
  }
  return plan;
}

}  // namespace phenoproof
