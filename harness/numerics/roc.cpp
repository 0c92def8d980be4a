#include "harness/numerics/roc.hpp"

#include <array>
#include <map>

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

std::vector<std::array<float, 2>> RankedScores::curve() const {
  std::array<size_t, 2> totals{};
  for (const Entry& entry : entries_) ++totals[entry.positive ? 1 : 0];
  if (totals[0] == 0 || totals[1] == 0) return {};
  std::vector<std::array<float, 2>> corners{{0, 0}};
  std::array<size_t, 2> passed{};
  for (const Entry& entry : entries_) {
    ++passed[entry.positive ? 1 : 0];
    if (entry.ends_tie)
      corners.push_back({static_cast<float>(passed[0]) / static_cast<float>(totals[0]),
                         static_cast<float>(passed[1]) / static_cast<float>(totals[1])});
  }
  return corners;
}

double RankedScores::average_precision(const Numbers& weights) const {
  double sum = 0;
  double called = 0;
  double positives = 0;
  double positives_above = 0;
  for (const Entry& entry : entries_) {
    called += weights[entry.index];
    positives += entry.positive ? weights[entry.index] : 0;
    if (!entry.ends_tie || called == 0) continue;
    sum += (positives - positives_above) * positives / called;
    positives_above = positives;
  }
  return positives > 0 ? sum / positives : kMissing;
}

Numbers RankedScores::influences() const {
  // The negatives and the positives from `first` to the end of its tie or group.
  const auto tally = [&](size_t first, bool Entry::* ends) {
    std::array<double, 2> counts{};
    do {
      ++counts[entries_[first].positive ? 1 : 0];
    } while (!(entries_[first++].*ends));
    return counts;
  };
  const double area = auc();
  Numbers parts(entries_.size());
  double pairs = 0;
  std::array<double, 2> group{};
  std::array<double, 2> above{};
  std::array<double, 2> tie{};
  for (size_t k = 0; k < entries_.size(); ++k) {
    if (k == 0 || entries_[k - 1].ends_tie) {
      above = {above[0] + tie[0], above[1] + tie[1]};
      tie = tally(k, &Entry::ends_tie);
    }
    if (k == 0 || entries_[k - 1].ends_group) {
      above = {};
      group = tally(k, &Entry::ends_group);
      pairs += group[0] * group[1];
    }
    parts[entries_[k].index] = entries_[k].positive ? group[0] - above[0] - tie[0] / 2 - area * group[0]
                                                    : above[1] + tie[1] / 2 - area * group[1];
  }
  for (double& part : parts) part /= pairs;
  return parts;
}

double delong_variance(const Numbers& influences, const std::vector<bool>& positive,
                       const Indices& clusters) {
  std::array<std::map<uint32_t, double>, 2> sides;
  for (size_t i = 0; i < influences.size(); ++i) sides[positive[i] ? 1 : 0][clusters[i]] += influences[i];
  if (std::min(sides[0].size(), sides[1].size()) < 2) return kMissing;
  const auto correction = [](size_t count) {
    return static_cast<double>(count) / static_cast<double>(count - 1);
  };
  double total = 0;
  for (const auto& side : sides) {
    for (const auto& [cluster, sum] : side) total += correction(side.size()) * sum * sum;
  }
  const double shared = 2 * correction(distinct(clusters).size());
  for (const auto& [cluster, sum] : sides[0])
    total += sides[1].contains(cluster) ? shared * sum * sides[1].at(cluster) : 0;
  return std::max(total, 0.0);
}

}  // namespace phenoproof
