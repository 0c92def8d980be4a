#include "harness/numerics/roc.hpp"

namespace phenoproof {

RankedScores::RankedScores(const Numbers& scores, const std::vector<bool>& positive, const Indices& groups) {
  const auto key = [&](uint32_t i) { return std::pair(groups.empty() ? 0 : groups[i], -scores[i]); };
  const Indices order = order_by(scores.size(), key);
  for (size_t k = 0; k < order.size(); ++k) {
    const bool last = k + 1 == order.size();
    entries_.push_back({order[k], positive[order[k]], last || key(order[k]) != key(order[k + 1]),
                        last || key(order[k]).first != key(order[k + 1]).first});
  }
}

double RankedScores::auc(const Numbers& weights) const {
  double wins = 0;
  double pairs = 0;
  double positives = 0;
  double negatives = 0;
  double positives_above = 0;
  double negatives_above = 0;
  for (const Entry& entry : entries_) {
    const double positive_weight = weights[entry.index] * static_cast<double>(entry.positive);
    positives += positive_weight;
    negatives += weights[entry.index] - positive_weight;
    if (!entry.ends_tie) continue;
    wins += (negatives - negatives_above) * (positives + positives_above) / 2;
    if (entry.ends_group) {
      pairs += positives * negatives;
      positives = negatives = 0;
    }
    positives_above = positives;
    negatives_above = negatives;
  }
  return pairs > 0 ? wins / pairs : kMissing;
}

}  // namespace phenoproof
