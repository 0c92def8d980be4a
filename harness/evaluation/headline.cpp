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
    return WeightedCorrelation(Correlation::spearman, scores, observed.truth, observed.folds);
  const Indices rows(observed.truth.begin(), observed.truth.end());
  std::vector<WeightedCorrelation> features;
  for (size_t k = 0; k < observed.scores.size(); ++k)
    features.emplace_back(Correlation::spearman, observed.scores[k], pick(observed.profiles->values[k], rows),
                          observed.folds);
  return [features = std::move(features)](const Numbers& weights) {
    Numbers correlations;
    for (const WeightedCorrelation& feature : features) correlations.push_back(feature(weights));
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
