#pragma once

#include "harness/core/random.hpp"
#include "harness/numerics/survival.hpp"

namespace phenoproof {

struct Cutpoint {
  /// The largest marker of the low group.
  double value;
  /// The standardised log-rank statistic, without its sign.
  double statistic;
  /// How often a shuffled marker's best split is as good, counting the real one. NaN without permutations.
  double p;
};

/// The maximally selected rank statistic (Hothorn and Lausen, 2003), over the splits that leave a tenth to
/// nine tenths of the subjects below. The lowest of equal splits wins. All NaN if there is no such split, no
/// event tells subjects apart, or a marker is missing.
Cutpoint best_cutpoint(const Survival& survival, const Numbers& marker, size_t permutations,
                       const Random& random);

}  // namespace phenoproof
