#include "harness/numerics/penalty_choice.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/dense_vectors.hpp"

namespace phenoproof {
namespace {

bool is_past_minimum(const LossCurve& curve) {
  constexpr size_t kRises = 3;
  const Numbers& losses = curve.losses;
  const size_t best = curve.choose(PenaltyRule::minimum);
  return best + kRises < losses.size() && std::is_sorted(losses.end() - kRises - 1, losses.end()) &&
         losses.back() > losses[best] + curve.errors[best];
}

}  // namespace

size_t LossCurve::choose(PenaltyRule rule) const {
  const auto best = static_cast<size_t>(std::ranges::min_element(losses) - losses.begin());
  if (rule == PenaltyRule::minimum) return best;
  for (size_t step = 0; step < best; ++step) {
    if (losses[step] <= losses[best] + errors[rule == PenaltyRule::own_error ? step : best]) return step;
  }
  return best;
}

LossCurve trace_loss(const Numbers& penalties, const std::function<double(size_t, double)>& held_out_loss,
                     const LossCurveOptions& options) {
  const Indices folds =
      indices_where(options.fold_weights.size(), [&](size_t fold) { return options.fold_weights[fold] > 0; });
  const Numbers weights = pick(options.fold_weights, folds);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  LossCurve curve;
  for (const double penalty : penalties) {
    Numbers losses(folds.size());
    parallel_for(folds.size(), [&](size_t k) { losses[k] = held_out_loss(folds[k], penalty); });
    const double centre = dot_product(weights, losses) / total;
    for (double& loss : losses) loss = (loss - centre) * (loss - centre);
    curve.penalties.push_back(penalty);
    curve.losses.push_back(centre);
    curve.errors.push_back(folds.size() > 1 ? std::sqrt(dot_product(weights, losses) / total /
                                                        static_cast<double>(folds.size() - 1))
                                            : kMissing);
    if (options.stop_early && is_past_minimum(curve)) break;
  }
  return curve;
}

size_t count_folds(const Indices& folds) {
  size_t count = 0;
  for (const size_t fold : folds) count = fold == kAbsent ? count : std::max(count, fold + 1);
  return count;
}

}  // namespace phenoproof
