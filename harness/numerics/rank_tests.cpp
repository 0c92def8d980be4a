#include "harness/numerics/rank_tests.hpp"

#include <cmath>
#include <numbers>

namespace phenoproof {
namespace {

constexpr size_t kLargestExact = 49;

double sum_of_squares(const Numbers& ranks, double centre) {
  double sum = 0;
  for (const double rank : ranks) sum += (rank - centre) * (rank - centre);
  return sum;
}

bool has_ties(const Numbers& values) { return distinct(values).size() < values.size(); }

// Twice the smaller tail of a symmetric distribution given as counts.
double two_sided_p(const Numbers& counts, size_t observed) {
  const size_t tail = std::min(observed, counts.size() - 1 - observed);
  const double within = std::accumulate(counts.data(), counts.data() + tail + 1, 0.0);
  return std::min(1.0, 2 * within / std::accumulate(counts.begin(), counts.end(), 0.0));
}

// In how many orderings of two groups the first wins each number of pairs.
Numbers count_orderings(size_t first, size_t second) {
  std::vector<Numbers> ways(first + 1, Numbers(first * second + 1));
  for (Numbers& counts : ways) counts[0] = 1;
  for (size_t others = 1; others <= second; ++others) {
    for (size_t own = 1; own <= first; ++own) {
      for (size_t wins = others; wins <= own * others; ++wins)
        ways[own][wins] += ways[own - 1][wins - others];
    }
  }
  return ways[first];
}

}  // namespace

double two_sided_normal_p(double z) { return std::erfc(std::abs(z) / std::numbers::sqrt2); }

double corrected_z(double deviation, double variance) {
  return variance > 0
             ? std::copysign(std::max(0.0, std::abs(deviation) - 0.5), deviation) / std::sqrt(variance)
             : 0;
}

double rank_sum_p(const Numbers& first, const Numbers& second) {
  if (first.empty() || second.empty()) return kMissing;
  Numbers values = first;
  values.insert(values.end(), second.begin(), second.end());
  const Numbers ranks = average_ranks(values);
  const auto m = static_cast<double>(first.size());
  const auto n = static_cast<double>(second.size());
  const double wins = std::accumulate(ranks.data(), ranks.data() + first.size(), 0.0) - m * (m + 1) / 2;
  if (std::max(first.size(), second.size()) <= kLargestExact && !has_ties(values)) {
    return two_sided_p(count_orderings(first.size(), second.size()), static_cast<size_t>(wins));
  }
  return two_sided_normal_p(corrected_z(
      wins - m * n / 2, m * n / ((m + n) * (m + n - 1)) * sum_of_squares(ranks, (m + n + 1) / 2)));
}

double signed_rank_p(Numbers differences) {
  if (differences.empty()) return kMissing;
  const size_t zeros = std::erase(differences, 0.0);
  Numbers sizes;
  for (const double difference : differences) sizes.push_back(std::abs(difference));
  const Numbers ranks = average_ranks(sizes);
  double rising = 0;
  for (size_t i = 0; i < ranks.size(); ++i) rising += differences[i] > 0 ? ranks[i] : 0;
  const size_t total = ranks.size() * (ranks.size() + 1) / 2;
  if (zeros > 0 || ranks.size() > kLargestExact || has_ties(sizes)) {
    return two_sided_normal_p(
        corrected_z(rising - static_cast<double>(total) / 2, sum_of_squares(ranks, 0) / 4));
  }
  Numbers ways(total + 1);
  ways[0] = 1;
  for (size_t rank = 1; rank <= ranks.size(); ++rank) {
    for (size_t sum = total; sum >= rank; --sum) ways[sum] += ways[sum - rank];
  }
  return two_sided_p(ways, static_cast<size_t>(rising));
}

}  // namespace phenoproof
