#pragma once

#include <array>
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

  /// Precision averaged over the steps of recall, with tied scores as one step. For scores without groups.
  double average_precision(const Numbers& weights) const;

  /// The false and true positive rates after each run of tied scores, from (0, 0). For scores without groups.
  std::vector<std::array<float, 2>> curve() const;
  /// Each observation's part in the AUC's sampling error: its pairs won, less those expected, over all pairs.
  Numbers influences() const;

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

/// DeLong's variance from the influences of an AUC, or of a difference of two. Observations of one cluster
/// are taken together, as Obuchowski does; with one in each it is DeLong's own.
double delong_variance(const Numbers& influences, const std::vector<bool>& positive, const Indices& clusters);

}  // namespace phenoproof
