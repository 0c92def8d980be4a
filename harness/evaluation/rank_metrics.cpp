#include "harness/evaluation/rank_metrics.hpp"

#include <map>

namespace phenoproof {

RankAnalysis analyse_ranks(const SplitResult& split) {
  RankAnalysis analysis;
  if (split.plan->type.kind != OutcomeKind::ordered || !split.plan->selection->outcomes ||
      !split.has_meaningful_scores())
    return analysis;
  const Observations observed = observe(split);
  const Names names = split.plan->selection->spec->outcome->ranks();
  const auto add = [&](const std::string& metric, const std::string& output, double value, size_t n) {
    analysis.metrics.push_back({.output = output, .metric = metric, .value = value, .n = n});
  };
  double right = 0;
  for (size_t rank = 0; rank < names.size(); ++rank) {
    const Indices own = indices_where(
        observed.size(), [&](size_t i) { return observed.truth[i] == static_cast<double>(rank + 1); });
    if (own.empty()) continue;
    for (const auto& [metric, share] :
         {std::pair("lower_quartile", 0.25), {"median_score", 0.5}, {"upper_quartile", 0.75}})
      add(metric, names[rank], quantile(pick(observed.scores[0], own), share), own.size());
    std::map<size_t, size_t> calls;
    for (const uint32_t i : own) {
      const Numbers& thresholds =
          split.parts[observed.cross_validated() ? observed.folds[i] : 0]->prediction.thresholds;
      if (!thresholds.empty())
        ++calls[std::min(names.size() - 1,
                         static_cast<size_t>(std::ranges::lower_bound(thresholds, observed.scores[0][i]) -
                                             thresholds.begin()))];
    }
    for (const auto& [call, count] : calls)
      analysis.confusions.push_back({split.plan->key, names[rank], names[call], count});
    if (calls.empty()) continue;
    right += static_cast<double>(calls[rank]);
    add("recall", names[rank], static_cast<double>(calls[rank]) / static_cast<double>(own.size()),
        own.size());
  }
  if (!analysis.confusions.empty())
    add("accuracy", "", right / static_cast<double>(observed.size()), observed.size());
  return analysis;
}

}  // namespace phenoproof
