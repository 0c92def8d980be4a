#include "harness/study/plan.hpp"

#include "harness/study/pipeline.hpp"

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

class Planner {
 public:
  Planner(const Study& study, StudyData& data) : study_(study), data_(data) {}

  Plan plan() && {
    for (const MethodSpec& method : study_.methods) add_method(method);
    return std::move(plan_);
  }

 private:
  void add_method(const MethodSpec& method) {
    const Selection& train = data_.selection(method.design.train);
    const Recipe unperturbed{.method_name = method.name,
                             .method = method.method,
                             .options = method.options,
                             .outcome_type = train.outcomes->type,
                             .scale = train.cells.scale};
    const Folds folds = data_.folds(method.design);
    add_level(method, unperturbed, folds, {method.name, kUnperturbed, kBaseline});
    plan_.models.push_back(
        {&method, plan_.graph.want(Pipeline(plan_.graph, unperturbed, train, stream(0)).fit_all())});
    for (const PerturbationSpec& perturbation : study_.perturbations) {
      for (const Level& level : perturbation.levels) {
        Recipe recipe = unperturbed;
        if (level.apply(recipe)) {
          add_level(method, recipe, folds, {method.name, perturbation.name, level.name});
        } else {
          data_.note(fmt::format("{}: {} does not apply, and was not run.", method.name, perturbation.name));
        }
      }
    }
  }

  void add_level(const MethodSpec& method, const Recipe& recipe, const Folds& folds, RunKey key) {
    const Selection& train = data_.selection(method.design.train, recipe.keep);
    check_options(recipe, *train.cells.cohort);
    for (const size_t cohort : method.design.test) {
      const Selection& test = data_.selection(cohort, recipe.keep);
      check_options(recipe, *test.cells.cohort);
      data_.check_transfer(train, cohort, test, recipe.method->needs(recipe.options));
    }
    const auto add_split = [&](const Selection& selection, const std::string& split,
                               std::vector<Step<Scored>> parts) {
      key.cohort = selection.cells.cohort->name;
      key.split = split;
      plan_.splits.push_back({key, &method, &selection, recipe.outcome_type, std::move(parts)});
    };
    for (key.replicate = 0; key.replicate < study_.replicates; ++key.replicate) {
      Pipeline pipeline(plan_.graph, recipe, train, stream(key.replicate));
      add_split(train, kTrain, {pipeline.score_training()});
      std::vector<Step<Scored>> held_out;
      for (uint32_t fold = 0; fold < folds.count; ++fold)
        held_out.push_back(pipeline.score_fold(folds, fold));
      if (folds.count > 0) add_split(train, kCrossValidated, held_out);
      for (const size_t cohort : method.design.test) {
        const Selection& test = data_.selection(cohort, recipe.keep);
        add_split(test, kTest, {pipeline.score_test(test)});
      }
    }
  }

  Random stream(size_t replicate) const { return Random(hash_of(study_.seed, replicate)); }

  const Study& study_;
  StudyData& data_;
  Plan plan_;
};

}  // namespace

Plan make_plan(const Study& study, StudyData& data) { return Planner(study, data).plan(); }

}  // namespace phenoproof
