#pragma once

#include <functional>

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// The largest penalty whose loss is the least, or is within one standard error of the least. That error is
/// the minimum's in glmnet, and each penalty's own in psupertime.
enum class PenaltyRule { minimum, one_error, own_error };

/// Held-out loss along a path.
struct LossCurve {
  /// Falling.
  Numbers penalties;
  /// The weighted mean over the folds, and its standard error. NaN with too few folds of any weight.
  Numbers losses;
  Numbers errors;

  /// A position among the penalties; the first if there are no losses.
  size_t choose(PenaltyRule rule) const;
};

struct LossCurveOptions {
  /// One a fold. A fold of no weight is never fitted.
  Numbers fold_weights;
  /// Ends the curve once it has risen three times running and is more than an error above its minimum.
  bool stop_early = false;
};

/// `held_out_loss(fold, penalty)` is called with each penalty in turn, for the folds in parallel.
LossCurve trace_loss(const Numbers& penalties, const std::function<double(size_t, double)>& held_out_loss,
                     const LossCurveOptions& options);

/// One more than the highest fold, leaving out kAbsent.
size_t count_folds(const Indices& folds);

}  // namespace phenoproof
