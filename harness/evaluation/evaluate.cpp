#include "harness/evaluation/evaluate.hpp"

#include "harness/core/parallel.hpp"
#include "harness/evaluation/listings.hpp"
#include "harness/evaluation/overlap.hpp"
#include "harness/evaluation/split_metrics.hpp"

namespace phenoproof {
namespace {

// The rows that `make` gives for 0 to count - 1, made in parallel and joined in order.
template <class Make>
auto gather(size_t count, const Make& make) {
  std::vector<decltype(make(size_t{0}))> parts(count);
  parallel_for(count, [&](size_t i) { parts[i] = make(i); });
  decltype(make(size_t{0})) rows;
  for (auto& part : parts) std::move(part.begin(), part.end(), std::back_inserter(rows));
  return rows;
}

using SplitsByKey = std::map<RunKey, const SplitResult*>;

std::vector<OverlapRow> overlap_with_reference(const SplitResult& split, const SplitsByKey& by_key) {
  RunKey key = split.plan->key;
  const bool unperturbed = key.perturbation == kUnperturbed;
  const SplitResult& reference = *by_key.at(unperturbed ? key.with_replicate(0) : key.unperturbed());
  if (&reference == &split || reference.rows.empty() || split.rows.empty()) return {};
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

}  // namespace

Results evaluate_plan(const Study& study, const Plan& plan, const Names& notes) {
  std::vector<SplitResult> splits(plan.splits.size());
  parallel_for(splits.size(), [&](size_t i) { splits[i] = collect_split(plan.splits[i], plan.graph); });
  SplitsByKey by_key;
  for (const SplitResult& split : splits) by_key[split.plan->key] = &split;

  Results results{.study = study.name, .notes = notes, .failures = describe_failures(splits)};
  results.metrics = gather(splits.size(), [&](size_t i) {
    return measure_split(
        splits[i], {study.bootstrap, Random(hash_of(study.seed, plan.splits[i].key.replicate, "bootstrap"))});
  });
  results.overlaps =
      gather(splits.size(), [&](size_t i) { return overlap_with_reference(splits[i], by_key); });
  results.outcomes = list_outcomes(splits);
  for (const SplitResult& split : splits) list_split(split, results);
  return results;
}

}  // namespace phenoproof
