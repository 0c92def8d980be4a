#include "harness/evaluation/evaluate.hpp"

#include <fmt/ranges.h>
#include <set>

#include "harness/core/parallel.hpp"
#include "harness/evaluation/associations.hpp"
#include "harness/evaluation/comparisons.hpp"
#include "harness/evaluation/differential.hpp"
#include "harness/evaluation/expectations.hpp"
#include "harness/evaluation/listings.hpp"
#include "harness/evaluation/overlap.hpp"
#include "harness/evaluation/probabilities.hpp"
#include "harness/evaluation/rank_metrics.hpp"
#include "harness/evaluation/split_metrics.hpp"
#include "harness/evaluation/survival_analysis.hpp"
#include "harness/evaluation/verdicts.hpp"
#include "harness/study/method_genes.hpp"

namespace phenoproof {
namespace {

// The rows that `make` gives for 0 to count - 1, made in parallel and joined in order.
template <class Make>
auto gather(size_t count, const Make& make) {
  std::vector<decltype(make(size_t{0}))> parts(count);
  parallel_for(count, [&](size_t i) { parts[i] = make(i); });
  decltype(make(size_t{0})) rows;
  for (auto& part : parts) std::ranges::move(part, std::back_inserter(rows));
  return rows;
}

std::vector<OverlapRow> overlap_with_reference(const SplitResult& split, const SplitsByKey& by_key) {
  RunKey key = split.plan->key;
  const bool unperturbed = key.perturbation == kUnperturbed;
  const SplitResult& reference = *by_key.at(unperturbed ? key.with_replicate(0) : key.unperturbed());
  if (&reference == &split || split.plan->repeated || reference.rows.empty() || split.rows.empty()) return {};
  if (unperturbed) key.perturbation = kSeed;
  std::vector<OverlapRow> rows = overlap(reference, split);
  for (OverlapRow& row : rows) row.key = key;
  return rows;
}

Names describe_failures(const std::vector<SplitResult>& splits) {
  Names failures;
  for (const SplitResult& split : splits) {
    if (split.status != kFailed) continue;
    const RunKey& key = split.plan->key;
    const std::string level =
        key.perturbation == kUnperturbed ? "" : fmt::format(" under {} {}", key.perturbation, key.level);
    const std::string text = fmt::format("{}{}: {}", key.method, level, split.failure);
    if (!position_of(failures, text)) failures.push_back(text);
  }
  return failures;
}

Names note_ignored_seeds(const Study& study, const SplitsByKey& by_key) {
  Names notes;
  for (const MethodSpec& method : study.methods) {
    const auto runs = replicates_of(
        {method.name, kUnperturbed, kBaseline, 0, study.cohorts[method.design.train].name(), kTrain}, by_key);
    const auto same = [&](const SplitResult* run) {
      return run->has_meaningful_scores() && encode(*run->parts[0]) == encode(*runs[0]->parts[0]);
    };
    if (runs.size() > 1 && runs[0]->plan->uses_seed && method.sources.empty() &&
        std::ranges::all_of(runs, same)) {
      notes.push_back(
          fmt::format("{}: the seed had no effect, so its replicates measure no noise.", method.name));
    }
  }
  return notes;
}

void add_chain_warnings(const Plan& plan, Results& results) {
  HandedGenes handed;
  for (const PlannedModel& model : plan.models) {
    if (const Fitted* fitted = plan.graph.result(model.fitted))
      handed[model.method->name] = fitted->model.genes;
  }
  for (const PlannedModel& model : plan.models) {
    for (const std::string& fault : distinct(unmatched_lists(model.method->options, handed)))
      results.warnings.push_back(fmt::format("For {}: {}", model.method->name, fault));
  }
}

// What the first unperturbed fits have to say about each whole cohort.
void add_method_notes(const std::vector<SplitResult>& splits, Results& results) {
  for (const SplitResult& split : splits) {
    const RunKey& key = split.plan->key;
    if (key.perturbation != kUnperturbed || key.replicate != 0) continue;
    if (split.plan->selection->spec->file_order) results.waivers[key.cohort] = "order: file";
    if (split.parts.size() != 1 || split.parts[0]->prediction.notes.empty()) continue;
    const bool unscored = split.status == kTooFewGenes;
    (unscored || split.status == "unlike_training" ? results.warnings : results.notes)
        .push_back(fmt::format("{} {} {}: {}", key.method, unscored ? "gives no score in" : "in", key.cohort,
                               fmt::join(split.parts[0]->prediction.notes, " ")));
  }
}

}  // namespace

Results evaluate_plan(const Study& study, const StudyData& data, const Plan& plan, const NullPlan& nulls,
                      const DescriptionPlan& description) {
  std::vector<SplitResult> splits(plan.splits.size());
  parallel_for(splits.size(), [&](size_t i) { splits[i] = collect_split(plan.splits[i], plan.graph); });
  const SplitsByKey by_key = index_splits(splits);
  const auto resampling = [&](size_t replicate) {
    return Resampling{study.bootstrap, Random(hash_of(study.seed, replicate, "bootstrap"))};
  };

  Results results{.study = study.name,
                  .notes = data.notes(),
                  .warnings = data.warnings(),
                  .failures = describe_failures(splits)};
  append(results.failures, failed_permutations(nulls, plan.graph));
  append(results.notes, note_ignored_seeds(study, by_key));
  add_method_notes(splits, results);
  add_chain_warnings(plan, results);
  results.metrics = gather(splits.size(), [&](size_t i) {
    std::vector<MetricRow> rows = measure_split(splits[i], resampling(plan.splits[i].key.replicate));
    append(rows, permutation_rows(splits[i], nulls, plan.graph));
    return rows;
  });
  results.overlaps =
      gather(splits.size(), [&](size_t i) { return overlap_with_reference(splits[i], by_key); });
  results.verdicts = gather(splits.size(), [&](size_t i) { return verdicts_for(splits[i], by_key); });
  for (const RunKey& key : plan.skipped) {
    results.verdicts.push_back({.method = key.method,
                                .perturbation = key.perturbation,
                                .level = key.level,
                                .cohort = key.cohort,
                                .verdict = name_of(Verdict::not_applicable)});
  }
  const std::vector<const SplitResult*> typical = median_replicates(splits, by_key);
  results.comparisons = compare_methods(typical, resampling(0));
  results.associations = associate(typical);
  std::set<const CohortSpec*> tested;
  for (const SplitResult* split : typical) {
    const Selection& selection = *split->plan->selection;
    if (!tested.insert(selection.spec).second) continue;
    append(results.differential,
           test_cell_types(cells_to_test(selection, typical), Random(hash_of(study.seed, "components"))));
    append(results.fractions, list_fractions(selection));
    append(results.context, list_context(selection));
  }
  results.outcomes = list_outcomes(splits);
  results.details = list_details(study, plan);
  for (const SplitResult* split : typical) {
    list_calls(*split, results);
    append(results.confusions, analyse_ranks(*split).confusions);
    const SurvivalAnalysis analysis = analyse_survival(*split, resampling(split->plan->key.replicate).random);
    append(results.survival, analysis.curves);
    append(results.hazards, analysis.hazards);
  }
  for (const MethodSpec& method : study.methods) {
    if (method.method->info().is_baseline) results.baselines.push_back(method.name);
  }
  for (const SplitResult& split : splits) {
    list_split(split, results);
    append(results.nulls, list_null(split, nulls, plan.graph));
    const std::optional<OutcomeSpec>& outcome = split.plan->selection->spec->outcome;
    if (CohortFacts& facts = results.cohorts[split.plan->key.cohort]; facts.classes.empty())
      facts = {split.plan->type.classes, outcome ? outcome->ranks() : Names{}};
    if (study.calibrate) add_calibrated_probabilities(split, by_key, results);
  }
  results.annotations = list_annotations(splits);
  list_embeddings(plan, results);
  describe_labels(study, description, splits, results);
  results.expectations = check_expectations(study.expectations, results);
  return results;
}

}  // namespace phenoproof
