#include "harness/study/plan.hpp"

#include <set>

#include "harness/study/gene_lists.hpp"
#include "harness/study/linked_data.hpp"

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
  if (recipe.needs().counts ? cohort.scale != Scale::counts
                            : recipe.needs().whole != WholeMatrix::no && !has_gene_levels(cohort.scale) &&
                                  !(recipe.needs().takes_features && cohort.scale == Scale::features)) {
    recipe.options.fail("it needs {}, but the values of cohort '{}' are {}.",
                        recipe.needs().counts ? "counts" : "counts, linear values or logs", cohort.name,
                        name_of(cohort.scale));
  }
  for (const std::string& name : recipe.needs().columns) {
    if (outcome && name == outcome->setting().at("column").text)
      recipe.options.fail("it would read the column '{}', which is the outcome.", name);
    if (find_column(cohort, name, recipe.options).select(selection.cells.rows).levels().empty()) {
      recipe.options.fail("column '{}' of cohort '{}' has no values.", name, cohort.name);
    }
  }
}

void check_recipe(const Recipe& recipe, const Design& design, StudyData& data) {
  const Selection& train = data.selection(design.train, recipe.cell_choice);
  const InputNeeds needs = recipe.needs();
  check_needs(recipe, train);
  check_views(needs.views, {}, train, recipe.options);
  for (const Recipe& source : recipe.sources) check_recipe(source, {design.train}, data);
  if (train.judged_per_cell && (needs.pseudobulk || !needs.columns.empty())) {
    recipe.options.fail("it learns from whole samples, but the outcome varies within them.");
  }
  for (const size_t cohort : design.test) {
    check_needs(recipe, data.selection(cohort, recipe.cell_choice));
    check_views(needs.views, given_views(needs.views, *train.cells.cohort),
                data.selection(cohort, recipe.cell_choice), recipe.options);
    data.check_transfer(design.train, cohort, recipe.cell_choice, needs);
  }
}

// So that a step's key holds the genes themselves, and a method reads no file.
void read_gene_lists(Recipe& recipe, const Design& design, StudyData& data) {
  const Cohort& cohort = *data.selection(design.train, recipe.cell_choice).cells.cohort;
  recipe.options = with_gene_lists_read(recipe.method->info().options, recipe.options, cohort, data.files());
  for (Recipe& source : recipe.sources) read_gene_lists(source, design, data);
}

Recipe recipe_of(const MethodSpec& method, const Selection& train, const Study& study) {
  Recipe recipe{.method_name = method.name,
                .method = method.method,
                .options = method.options,
                .outcome_type = train.outcomes->type,
                .scale = train.cells.scale};
  if (method.source) recipe.sources.push_back(recipe_of(study.methods[*method.source], train, study));
  return recipe;
}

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
  read_gene_lists(recipe, method.design, data);
  check_recipe(recipe, method.design, data);
  const Folds& folds = data.folds(method.design);
  for (key.replicate = 0; key.replicate < study.replicates; ++key.replicate) {
    Pipeline pipeline(plan.graph, recipe, data.selection(method.design.train, recipe.cell_choice), folds,
                      Random(hash_of(study.seed, key.replicate)), Pipeline::Keep::results);
    for (PlannedSplit& split : plan_splits(pipeline, method, data, key)) {
      for (const Step<Scored> part : split.parts) plan.graph.want(part);
      plan.splits.push_back(std::move(split));
    }
    if (key.perturbation == kUnperturbed && key.replicate == 0)
      plan.models.push_back({&method, plan.graph.want(pipeline.fit())});
  }
}

}  // namespace

Recipe unperturbed_recipe(const MethodSpec& method, StudyData& data) {
  Recipe recipe = recipe_of(method, data.selection(method.design.train), data.study());
  read_gene_lists(recipe, method.design, data);
  return recipe;
}

std::vector<PlannedSplit> plan_splits(Pipeline& pipeline, const MethodSpec& method, StudyData& data,
                                      RunKey key) {
  std::vector<PlannedSplit> splits;
  const auto add = [&](const Selection& selection, const std::string& split,
                       std::vector<Step<Scored>> parts) {
    key.cohort = selection.cells.cohort->name;
    key.split = split;
    splits.push_back({key, &method, &selection, pipeline.recipe().outcome_type, std::move(parts),
                      pipeline.recipe().uses_seed()});
  };
  add(pipeline.train(), kTrain, {pipeline.score_training()});
  std::vector<Step<Scored>> held_out;
  for (uint32_t fold = 0; fold < pipeline.folds().count(); ++fold)
    held_out.push_back(pipeline.score_fold(fold));
  if (!held_out.empty()) add(pipeline.train(), kCrossValidated, held_out);
  for (const size_t cohort : method.design.test) {
    const Selection& test = data.selection(cohort, pipeline.recipe().cell_choice);
    add(test, kTest, {pipeline.score_other(test, ScaleBy::own_cells)});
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
        recipe.change(level.apply) ? add_level(plan, study, data, method, recipe, key)
                                   : plan.skipped.push_back(key);
      }
    }
  }
  add_embeddings(study, plan);
  return plan;
}

}  // namespace phenoproof
