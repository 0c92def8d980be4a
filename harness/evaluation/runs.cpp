#include "harness/evaluation/runs.hpp"

#include <cmath>

#include "harness/evaluation/outcome_metrics.hpp"
#include "harness/results/replicates.hpp"

namespace phenoproof {

SplitsByKey index_splits(const std::vector<SplitResult>& splits) {
  SplitsByKey by_key;
  for (const SplitResult& split : splits) by_key[split.plan->key] = &split;
  return by_key;
}

std::vector<const SplitResult*> replicates_of(const RunKey& key, const SplitsByKey& by_key) {
  std::vector<const SplitResult*> runs;
  while (by_key.contains(key.with_replicate(runs.size())))
    runs.push_back(by_key.at(key.with_replicate(runs.size())));
  return runs;
}

const SplitResult& training_run(const RunKey& key, const SplitsByKey& by_key) {
  const auto first_split = by_key.lower_bound({key.method, kUnperturbed, kBaseline, key.replicate});
  for (auto split = first_split; split != by_key.end() && split->first.method == key.method; ++split) {
    if (split->first.split == kTrain) return *split->second;
  }
  return *first_split->second;
}

Numbers headline_or_chance(const SplitResult& split) {
  Numbers values = headline_values(observe(split));
  for (double& value : values) {
    if (std::isnan(value) || !split.has_meaningful_scores())
      value = chance_level(headline_metric(split.plan->type));
  }
  return values;
}

std::vector<const SplitResult*> median_replicates(const std::vector<SplitResult>& splits,
                                                  const SplitsByKey& by_key) {
  std::vector<const SplitResult*> typical;
  for (const SplitResult& split : splits) {
    const RunKey& key = split.plan->key;
    if (key.perturbation != kUnperturbed || key.replicate != 0) continue;
    const std::vector<const SplitResult*> runs = replicates_of(key, by_key);
    std::vector<MetricRow> rows;
    for (const SplitResult* run : runs) {
      const bool judged = run->plan->selection->outcomes && run->has_meaningful_scores();
      rows.push_back(
          {.key = run->plan->key, .value = judged ? mean(headline_values(observe(*run))) : kMissing});
    }
    typical.push_back(by_key.at(MetricIndex(rows).all()[0].median().key));
  }
  return typical;
}

}  // namespace phenoproof
