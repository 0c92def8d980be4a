#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Scores with their truth, sorted once so that each reweighting costs one pass. High scores stand for the
/// positive class, so a reversed score has an AUC near 0.
class RankedScores {
 public:
  /// Only scores of the same group are compared; no groups means one.
  RankedScores(const Numbers& scores, const std::vector<bool>& positive, const Indices& groups = {});

  /// Ties count half. NaN when no positive can be paired with a negative.
  double auc(const Numbers& weights) const;
  double auc() const { return auc(Numbers(entries_.size(), 1)); }

 private:
  struct Entry {
    uint32_t index;
    bool positive;
    bool ends_tie;
    bool ends_group;
  };
  /// By group, then by descending score.
  std::vector<Entry> entries_;
};

}  // namespace phenoproof
