#include "harness/evaluation/probabilities.hpp"

#include <cmath>

#include "harness/evaluation/listings.hpp"
#include "harness/evaluation/observations.hpp"
#include "harness/numerics/regression.hpp"

namespace phenoproof {
namespace {

// Platt's targets stop short of 0 and 1, which keeps the slope finite on separated scores.
LinearFit fit_platt(const Observations& observed) {
  const std::vector<bool> positive = observed.in_class(observed.type.positive);
  const auto positives = static_cast<double>(std::ranges::count(positive, true));
  const double negatives = static_cast<double>(positive.size()) - positives;
  Numbers targets;
  for (const bool is_positive : positive)
    targets.push_back(is_positive ? (positives + 1) / (positives + 2) : 1 / (negatives + 2));
  return fit_regression({observed.scores[0]}, targets, {.ridge = 1e-6});
}

}  // namespace

void add_calibrated_probabilities(const SplitResult& split, const SplitsByKey& by_key, Results& results) {
  const RunKey& key = split.plan->key;
  if (key.perturbation != kUnperturbed || key.split == kTrain || !split.has_meaningful_scores()) return;
  const auto cross_validated = by_key.find(training_run(key, by_key).plan->key.with_split(kCrossValidated));
  if (cross_validated == by_key.end() || !cross_validated->second->has_meaningful_scores()) return;
  const Observations held_out = observe(*cross_validated->second);
  std::map<uint32_t, LinearFit> by_fold;
  SplitResult calibrated = split;
  calibrated.cells.cell_scores.clear();
  for (SampleResult& sample : calibrated.samples) {
    if (!by_fold.contains(sample.fold)) {
      const auto usable = [&](size_t i) {
        return !split.cross_validated() || held_out.folds[i] != sample.fold;
      };
      by_fold[sample.fold] = fit_platt(held_out.select(indices_where(held_out.size(), usable)));
    }
    sample.scores = predict_regression(by_fold[sample.fold], Link::logit, {sample.scores}, 1);
    results.samples.push_back(sample_row(split, sample, "probability", sample.scores[0]));
  }
  if (!split.plan->selection->outcomes) return;
  const Observations judged = observe(calibrated);
  const std::vector<bool> positive = judged.in_class(judged.type.positive);
  Numbers errors;
  for (size_t i = 0; i < judged.size(); ++i)
    errors.push_back(std::pow(judged.scores[0][i] - (positive[i] ? 1 : 0), 2));
  results.metrics.push_back({.key = key,
                             .output = "probability",
                             .metric = "brier",
                             .value = mean(errors),
                             .n = errors.size(),
                             .status = split.status});
}

}  // namespace phenoproof
