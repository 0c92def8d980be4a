#include "harness/numerics/cutpoint.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"

namespace phenoproof {
namespace {

// Centred. Tied times all take their highest rank.
Numbers log_rank_scores(const Survival& survival) {
  Numbers scores(survival.times.size());
  size_t later = 0;
  // The hazard up to a time is the whole less what comes after, and centring takes the whole out.
  double later_hazard = 0;
  for (const auto& [time, events, censored] : departures_backwards(survival)) {
    for (const uint32_t i : events) scores[i] = later_hazard + 1;
    for (const uint32_t i : censored) scores[i] = later_hazard;
    later_hazard += static_cast<double>(events.size()) / static_cast<double>(later + 1);
    later += events.size() + censored.size();
  }
  return differences(scores, Numbers(scores.size(), mean(scores)));
}

struct MarkerSplit {
  size_t below;
  /// Of the sum of that many scores drawn at random.
  double deviation;
};

// The best split's statistic, and the number of subjects below it.
std::pair<double, size_t> strongest_split(const Numbers& scores, const std::vector<MarkerSplit>& splits) {
  std::pair<double, size_t> best{-1, 0};
  double sum = 0;
  size_t summed = 0;
  for (const auto& [below, deviation] : splits) {
    while (summed < below) sum += scores[summed++];
    const double statistic = std::abs(sum) / deviation;
    if (statistic > best.first) best = {statistic, below};
  }
  return best;
}

}  // namespace

Cutpoint best_cutpoint(const Survival& survival, const Numbers& marker, size_t permutations,
                       const Random& random) {
  const Cutpoint none{kMissing, kMissing, kMissing};
  if (std::ranges::any_of(marker, [](double value) { return std::isnan(value); })) return none;
  const size_t count = marker.size();
  const Indices order = order_of(marker);
  const Numbers scores = pick(log_rank_scores(survival), order);
  const double spread = variance(scores) / static_cast<double>(count);
  std::vector<MarkerSplit> splits;
  for (size_t below = std::max<size_t>(1, count / 10); below <= count * 9 / 10; ++below) {
    if (marker[order[below - 1]] < marker[order[below]])
      splits.push_back({below, std::sqrt(static_cast<double>(below * (count - below)) * spread)});
  }
  if (splits.empty() || !(spread > 0)) return none;
  const std::pair<double, size_t> best = strongest_split(scores, splits);
  Numbers as_good(permutations + 1, 1);
  parallel_blocks(permutations, 256, [&](const Block& block) {
    Random stream = random.child(block.index);
    Numbers shuffled = scores;
    for (size_t draw = block.begin; draw < block.end; ++draw) {
      stream.shuffle(shuffled);
      // The same subjects summed in another order must count as a tie.
      as_good[draw] = strongest_split(shuffled, splits).first >= best.first * (1 - 1e-12) ? 1 : 0;
    }
  });
  return {marker[order[best.second - 1]], best.first, permutations > 0 ? mean(as_good) : kMissing};
}

}  // namespace phenoproof
