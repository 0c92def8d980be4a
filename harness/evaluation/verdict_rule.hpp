#pragma once

#include <optional>

#include "harness/numerics/ranks.hpp"
#include "harness/results/tables.hpp"

namespace phenoproof {

inline constexpr double kAucMargin = 0.02;
inline constexpr double kOverlapMargin = 0.05;

struct VerdictRule {
  /// A smaller effect is never `sensitive`.
  double margin = kOverlapMargin;
  /// The distance is 1 - overlap, so seeds more than 0.2 apart make the method `unstable`.
  bool is_overlap = false;
  /// Otherwise even one replicate shows that there is no seed noise.
  bool uses_seed = true;
  /// By default, the mean distance between the groups less the seed noise.
  std::optional<double> effect = {};
};

/// The mean distance between two unperturbed replicates, which are the first `replicates` rows of
/// `distances`.
double seed_noise(const std::vector<Numbers>& distances, size_t replicates);

/// Fills a row's effect, seed noise, p and verdict. `distances` is square: the unperturbed replicates, then
/// the perturbed ones with the same seeds. A NaN is a distance that is undefined. docs/statistics.md gives
/// the rule.
void decide(const std::vector<Numbers>& distances, const VerdictRule& rule, VerdictRow& row);

inline bool is_unstable(double overlap_noise) { return overlap_noise > 0.2; }

}  // namespace phenoproof
