#include "harness/evaluation/headline.hpp"

#include "harness/numerics/correlation.hpp"
#include "harness/numerics/roc.hpp"
#include "harness/study/survival_spec.hpp"

namespace phenoproof {

WeightedStatistic headline_statistic(const Observations& observed, size_t output) {
  const Numbers& scores = observed.scores[output];
  if (observed.type.has_classes()) {
    return [ranked = RankedScores(scores, observed.in_class(observed.type.class_of_output(output)),
                                  observed.folds)](const Numbers& weights) { return ranked.auc(weights); };
  }
  if (observed.type.is_survival()) {
    return [ranked = RankedRisks(survival_of(observed.truth), scores, observed.folds)](
               const Numbers& weights) { return ranked.concordance(weights); };
  }
  if (!observed.type.is_profile())
    return [&](const Numbers& weights) {
      return resampled(spearman, scores, observed.truth, observed.folds, weights);
    };
  return [&observed, rows = Indices(observed.truth.begin(), observed.truth.end())](const Numbers& weights) {
    Numbers correlations;
    for (size_t k = 0; k < observed.scores.size(); ++k) {
      const Numbers measured = pick(observed.profiles->values[k], rows);
      Numbers known = weights;
      for (size_t i = 0; i < known.size(); ++i)
        known[i] = std::isnan(measured[i] + observed.scores[k][i]) ? 0 : known[i];
      correlations.push_back(resampled(spearman, observed.scores[k], measured, observed.folds, known));
    }
    return mean(correlations);
  };
}

Numbers headline_values(const Observations& observed) {
  Numbers values;
  for (size_t k = 0; k < observed.type.headlines().size(); ++k)
    values.push_back(headline_statistic(observed, k)(Numbers(observed.size(), 1)));
  return values;
}

Resampling affordable(Resampling resampling, const Observations& observed) {
  constexpr size_t most_ranked = 5'000'000;
  constexpr size_t fewest_draws = 40;
  if (observed.type.is_profile())
    resampling.draws =
        std::min(resampling.draws,
                 std::max(fewest_draws, most_ranked / (observed.size() * observed.scores.size() + 1)));
  return resampling;
}

}  // namespace phenoproof
