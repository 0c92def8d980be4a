#include "harness/evaluation/permutation_test.hpp"

#include <cmath>

#include "harness/evaluation/outcome_metrics.hpp"
#include "harness/evaluation/profile_metrics.hpp"
#include "harness/numerics/multiplicity.hpp"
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
    const SplitResult result = collect_split(plan, parts);
    NullDraw draw{headline_or_chance(result)};
    if (plan.type.is_profile()) append(draw.values, feature_correlations(observe(result)));
    return draw;
  };
  const Digest identity =
      hash_of("null", split.key.split, selection.outcomes->values, selection.spec->min_cells, shuffle.name());
  return graph.want(
      graph.add_over<NullDraw>({.identity = identity, .stored = true}, judge_draw, split.parts));
}

const std::string kShuffle = "shuffle outcomes";

// A link that learns from other patients is no part of the null, and keeps the first replicate's fit.
void shuffle_links(Recipe& link, const Names& judged_patients, const Random& first_replicate) {
  const Names& own = link.train->cells.cohort->patients.levels();
  const auto is_judged = [&](const std::string& name) {
    return std::ranges::binary_search(judged_patients, name);
  };
  if (std::ranges::none_of(own, is_judged)) {
    link.stream = first_replicate;
  } else if (link.method->info().learns) {
    const auto shuffle = [shuffler = std::make_shared<const OutcomeShuffler>(*link.train)](
                             TrainingOutcomes known, const Random& random) {
      known.outcomes.values = shuffler->shuffled(random);
      return known;
    };
    link.outcome_edits.push_back({kShuffle, shuffle, kShuffle});
  }
  for (Recipe& source : link.sources) shuffle_links(source, judged_patients, first_replicate);
}

void add_method(const Study& study, StudyData& data, const MethodSpec& method, Graph& graph,
                NullPlan& nulls) {
  std::map<const Selection*, std::shared_ptr<const OutcomeShuffler>> shufflers;
  const Folds& folds = data.folds(method.design);
  Recipe recipe = unperturbed_recipe(method, data);
  shuffle_links(recipe, recipe.train->cells.cohort->patients.levels(), Random(hash_of(study.seed, 0)));
  for (size_t draw = 0; draw < study.permutations; ++draw) {
    const Random stream(hash_of(study.seed, "permutation", draw));
    Pipeline pipeline(graph, recipe, folds, stream, Pipeline::Keep::nothing);
    for (const PlannedSplit& split :
         plan_splits(pipeline, method, data, {method.name, kUnperturbed, kBaseline})) {
      if (!split.selection->outcomes) continue;
      std::shared_ptr<const OutcomeShuffler>& own = shufflers[split.selection];
      if (!own) own = std::make_shared<const OutcomeShuffler>(*split.selection);
      if (draw == 0) nulls[split.key].arrangements = own->arrangements();
      nulls[split.key].draws.push_back(add_draw(
          graph, split, own, stream.child(split.key.split == kTest ? "shuffle test outcomes" : kShuffle)));
    }
  }
}

Numbers draws_of(const NullDistribution& null, size_t position, const Graph& graph) {
  Numbers values;
  for (const Step<NullDraw> draw : null.draws) values.push_back(graph.result(draw)->values[position]);
  return values;
}

double share_as_high(const Numbers& draws, double observed) {
  const auto as_high = std::ranges::count_if(draws, [&](double value) { return value >= observed - 1e-12; });
  return std::isnan(observed) ? kMissing
                              : static_cast<double>(as_high + 1) / static_cast<double>(draws.size() + 1);
}

std::vector<MetricRow> feature_rows(const SplitResult& split, const NullDistribution& null,
                                    const Graph& graph) {
  Numbers p = feature_correlations(observe(split));
  for (size_t k = 0; k < p.size(); ++k) p[k] = share_as_high(draws_of(null, k + 1, graph), p[k]);
  const Numbers adjusted = adjust_p_values(p, Adjustment::benjamini_hochberg);
  std::vector<MetricRow> rows;
  for (size_t k = 0; k < p.size(); ++k) {
    for (const auto& [metric, value] : {std::pair("feature_p", p[k]), {"feature_p_adjusted", adjusted[k]}})
      rows.push_back({.key = split.plan->key,
                      .output = split.plan->type.features[k],
                      .metric = metric,
                      .value = value,
                      .n = null.draws.size(),
                      .status = std::isnan(value) ? "undefined" : split.status});
  }
  return rows;
}

}  // namespace

NullPlan plan_permutations(const Study& study, StudyData& data, Graph& graph) {
  NullPlan nulls;
  for (const MethodSpec& method : study.methods) {
    if (study.permutations > 0 && method.design.permuted) add_method(study, data, method, graph, nulls);
  }
  return nulls;
}

std::vector<MetricRow> permutation_rows(const SplitResult& split, const NullPlan& nulls, const Graph& graph) {
  const auto found = nulls.find(split.plan->key.with_replicate(0));
  if (found == nulls.end()) return {};
  const NullDistribution& null = found->second;
  const bool failed =
      std::ranges::any_of(null.draws, [&](Step<NullDraw> draw) { return graph.result(draw) == nullptr; });
  const Numbers observed = headline_values(observe(split));
  const Names outputs = split.plan->type.headlines();
  const auto count = static_cast<double>(null.draws.size());
  std::vector<MetricRow> rows;
  for (size_t k = 0; k < outputs.size(); ++k) {
    const Numbers values = failed ? Numbers{} : draws_of(null, k, graph);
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
    add("permutation_p", defined ? share_as_high(values, observed[k]) : kMissing, status);
    add("null_mean", status == "no_pairs" ? kMissing : mean(values), status == "no_pairs" ? status : kOk);
    add("smallest_p", 1 / std::min(count + 1, null.arrangements), kOk);
  }
  if (split.plan->type.is_profile() && !failed) append(rows, feature_rows(split, null, graph));
  return rows;
}

std::vector<NullRow> list_null(const SplitResult& split, const NullPlan& nulls, const Graph& graph) {
  const auto found = split.has_meaningful_scores() ? nulls.find(split.plan->key) : nulls.end();
  const Names outputs = split.plan->type.headlines();
  std::vector<NullRow> rows;
  for (size_t draw = 0; found != nulls.end() && draw < found->second.draws.size(); ++draw) {
    const NullDraw* const result = graph.result(found->second.draws[draw]);
    for (size_t k = 0; result != nullptr && k < outputs.size(); ++k)
      rows.push_back({split.plan->key.with_replicate(draw), outputs[k], result->values[k]});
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
