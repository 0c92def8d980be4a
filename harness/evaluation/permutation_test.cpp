#include "harness/evaluation/permutation_test.hpp"

#include <cmath>

#include "harness/evaluation/outcome_metrics.hpp"
#include "harness/study/outcome_shuffler.hpp"

namespace phenoproof {
namespace {

// Each cohort is judged against its own shuffled outcomes. Against its true ones, a test cohort would give a
// method that learns nothing from the outcome, such as a signature, no null at all.
Step<NullDraw> add_draw(Graph& graph, const PlannedSplit& split,
                        const std::shared_ptr<const OutcomeShuffler>& shuffler, const Random& shuffle) {
  const Selection& selection = *split.selection;
  const auto judge_draw = [split, shuffler, shuffle](const std::vector<const Scored*>& parts) {
    Selection judged = *split.selection;
    judged.outcomes->values = shuffler->shuffled(shuffle);
    PlannedSplit plan = split;
    plan.selection = &judged;
    return NullDraw{headline_or_chance(collect_split(plan, parts))};
  };
  const Digest identity =
      hash_of("null", split.key.split, selection.outcomes->values, selection.spec->min_cells, shuffle.name());
  return graph.want(
      graph.add_over<NullDraw>({.identity = identity, .stored = true}, judge_draw, split.parts));
}

void add_method(const Study& study, StudyData& data, const MethodSpec& method, Graph& graph,
                NullPlan& nulls) {
  const Selection& train = data.selection(method.design.train);
  const auto shuffler = std::make_shared<const OutcomeShuffler>(train);
  std::map<const Selection*, std::shared_ptr<const OutcomeShuffler>> shufflers{{&train, shuffler}};
  const Folds& folds = data.folds(method.design);
  Recipe recipe = unperturbed_recipe(method, data);
  const std::string purpose = "shuffle outcomes";
  const auto shuffle = [shuffler](TrainingOutcomes known, const Random& random) {
    known.outcomes.values = shuffler->shuffled(random);
    return known;
  };
  recipe.change([&](Recipe& link) {
    link.outcome_edits.push_back({purpose, shuffle, purpose});
    return true;
  });
  for (size_t draw = 0; draw < study.permutations; ++draw) {
    const Random stream(hash_of(study.seed, "permutation", draw));
    Pipeline pipeline(graph, recipe, train, folds, stream, Pipeline::Keep::nothing);
    for (const PlannedSplit& split :
         plan_splits(pipeline, method, data, {method.name, kUnperturbed, kBaseline})) {
      if (!split.selection->outcomes) continue;
      std::shared_ptr<const OutcomeShuffler>& own = shufflers[split.selection];
      if (!own) own = std::make_shared<const OutcomeShuffler>(*split.selection);
      if (draw == 0) nulls[split.key].arrangements = own->arrangements();
      nulls[split.key].draws.push_back(add_draw(
          graph, split, own, stream.child(split.key.split == kTest ? "shuffle test outcomes" : purpose)));
    }
  }
}

}  // namespace

NullPlan plan_permutations(const Study& study, StudyData& data, Graph& graph) {
  NullPlan nulls;
  for (const MethodSpec& method : study.methods) {
    if (study.permutations > 0) add_method(study, data, method, graph, nulls);
  }
  return nulls;
}

std::vector<MetricRow> permutation_rows(const SplitResult& split, const NullPlan& nulls, const Graph& graph) {
  const auto found = nulls.find(split.plan->key.with_replicate(0));
  if (found == nulls.end()) return {};
  const NullDistribution& null = found->second;
  const bool failed = std::any_of(null.draws.begin(), null.draws.end(),
                                  [&](Step<NullDraw> draw) { return graph.result(draw) == nullptr; });
  const Numbers observed = headline_values(observe(split));
  const Names outputs = split.plan->type.outputs();
  const auto count = static_cast<double>(null.draws.size());
  std::vector<MetricRow> rows;
  for (size_t k = 0; k < outputs.size(); ++k) {
    Numbers values;
    for (size_t draw = 0; draw < null.draws.size() && !failed; ++draw)
      values.push_back(graph.result(null.draws[draw])->values[k]);
    const auto as_high = std::count_if(values.begin(), values.end(),
                                       [&](double value) { return value >= observed[k] - 1e-12; });
    const bool defined = !failed && split.has_meaningful_scores() && !std::isnan(observed[k]);
    const std::string status = !defined && split.status == kOk ? "no_pairs" : split.status;
    const auto add = [&](const std::string& metric, double value, const std::string& own_status) {
      rows.push_back({.key = split.plan->key,
                      .output = outputs[k],
                      .metric = metric,
                      .value = value,
                      .n = null.draws.size(),
                      .status = failed ? kFailed : own_status});
    };
    add("permutation_p", defined ? (static_cast<double>(as_high) + 1) / (count + 1) : kMissing, status);
    add("null_mean", status == "no_pairs" ? kMissing : mean(values), status == "no_pairs" ? status : kOk);
    add("smallest_p", 1 / std::min(count + 1, null.arrangements), kOk);
  }
  return rows;
}

std::vector<NullRow> list_null(const SplitResult& split, const NullPlan& nulls, const Graph& graph) {
  const auto found = split.has_meaningful_scores() ? nulls.find(split.plan->key) : nulls.end();
  std::vector<NullRow> rows;
  for (size_t draw = 0; found != nulls.end() && draw < found->second.draws.size(); ++draw) {
    const NullDraw* const result = graph.result(found->second.draws[draw]);
    for (size_t k = 0; result != nullptr && k < result->values.size(); ++k)
      rows.push_back(
          {split.plan->key.with_replicate(draw), split.plan->type.outputs()[k], result->values[k]});
  }
  return rows;
}

Names failed_permutations(const NullPlan& nulls, const Graph& graph) {
  Names failures;
  for (const auto& [key, null] : nulls) {
    for (const Step<NullDraw> draw : null.draws) {
      if (graph.result(draw) == nullptr)
        failures.push_back(fmt::format("{} on shuffled outcomes: {}", key.method, graph.failure(draw)));
    }
  }
  return distinct(failures);
}

}  // namespace phenoproof
