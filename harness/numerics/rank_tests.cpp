#include "harness/numerics/rank_tests.hpp"

#include <cmath>
#include <numbers>

namespace phenoproof {
namespace {

constexpr size_t kLargestExact = 49;
constexpr double kContinuity = 0.5;

double sum_of_squares(const Numbers& ranks, double centre) {
  double sum = 0;
  for (const double rank : ranks) sum += (rank - centre) * (rank - centre);
  return sum;
}

bool has_ties(const Numbers& values) { return distinct(values).size() < values.size(); }

// From a symmetric distribution given as counts.
double exact_rank_p(const Numbers& counts, size_t observed, Sides sides) {
  const size_t mirrored = counts.size() - 1 - observed;
  const size_t tail = sides == Sides::two ? std::min(observed, mirrored) : mirrored;
  const double within = std::accumulate(counts.data(), counts.data() + tail + 1, 0.0);
  return std::min(
      1.0, (sides == Sides::two ? 2 : 1) * within / std::accumulate(counts.begin(), counts.end(), 0.0));
}

double normal_rank_p(double deviation, double variance, Sides sides, double continuity) {
  if (variance <= 0) return 1;
  if (sides == Sides::two)
    return two_sided_normal_p(std::max(0.0, std::abs(deviation) - continuity) / std::sqrt(variance));
  return std::erfc((deviation - continuity) / std::sqrt(2 * variance)) / 2;
}

// In how many orderings of two groups the first wins each number of pairs.
const Numbers& count_orderings(size_t first, size_t second) {
  // A screen asks for the same sizes thousands of times.
  thread_local std::pair<size_t, size_t> last_sizes;
  thread_local Numbers last_counts;
  if (last_sizes == std::pair(first, second)) return last_counts;
  std::vector<Numbers> ways(first + 1, Numbers(first * second + 1));
  for (Numbers& counts : ways) counts[0] = 1;
  for (size_t others = 1; others <= second; ++others) {
    for (size_t own = 1; own <= first; ++own) {
      for (size_t wins = others; wins <= own * others; ++wins)
        ways[own][wins] += ways[own - 1][wins - others];
    }
  }
  last_counts = std::move(ways[first]);
  last_sizes = {first, second};
  return last_counts;
}

double signed_rank_test(Numbers differences, Sides sides, size_t largest_exact, double continuity) {
  if (differences.empty()) return kMissing;
  const size_t zeros = std::erase(differences, 0.0);
  Numbers sizes;
  for (const double difference : differences) sizes.push_back(std::abs(difference));
  const Numbers ranks = average_ranks(sizes);
  double rising = 0;
  for (size_t i = 0; i < ranks.size(); ++i) rising += differences[i] > 0 ? ranks[i] : 0;
  const size_t total = ranks.size() * (ranks.size() + 1) / 2;
  if (zeros > 0 || ranks.size() > largest_exact || has_ties(sizes)) {
    return normal_rank_p(rising - static_cast<double>(total) / 2, sum_of_squares(ranks, 0) / 4, sides,
                         continuity);
  }
  Numbers ways(total + 1);
  ways[0] = 1;
  for (size_t rank = 1; rank <= ranks.size(); ++rank) {
    for (size_t sum = total; sum >= rank; --sum) ways[sum] += ways[sum - rank];
  }
  return exact_rank_p(ways, static_cast<size_t>(rising), sides);
}

}  // namespace

double two_sided_normal_p(double z) { return std::erfc(std::abs(z) / std::numbers::sqrt2); }

double corrected_z(double deviation, double variance) {
  return variance > 0 ? std::copysign(std::max(0.0, std::abs(deviation) - kContinuity), deviation) /
                            std::sqrt(variance)
                      : 0;
}

double rank_sum_p(const Numbers& first, const Numbers& second, Sides sides) {
  if (first.empty() || second.empty()) return kMissing;
  Numbers values = first;
  values.append_range(second);
  const Numbers ranks = average_ranks(values);
  const auto m = static_cast<double>(first.size());
  const auto n = static_cast<double>(second.size());
  const double wins = std::accumulate(ranks.data(), ranks.data() + first.size(), 0.0) - m * (m + 1) / 2;
  if (std::max(first.size(), second.size()) <= kLargestExact && !has_ties(values)) {
    return exact_rank_p(count_orderings(first.size(), second.size()), static_cast<size_t>(wins), sides);
  }
  return normal_rank_p(wins - m * n / 2,
                       m * n / ((m + n) * (m + n - 1)) * sum_of_squares(ranks, (m + n + 1) / 2), sides,
                       kContinuity);
}

double signed_rank_p(Numbers differences, Sides sides) {
  return signed_rank_test(std::move(differences), sides, kLargestExact, kContinuity);
}

double uncorrected_signed_rank_p(Numbers differences, Sides sides) {
  return signed_rank_test(std::move(differences), sides, 25, 0);
}

double mood_median_p(const Numbers& first, const Numbers& second) {
  Numbers pooled = first;
  append(pooled, second);
  const double centre = median(std::move(pooled));
  const auto above_and_all = [&](const Numbers& values) {
    const auto count = [&](auto wanted) {
      return static_cast<double>(std::ranges::count_if(values, wanted));
    };
    return std::pair(count([&](double value) { return value > centre; }),
                     count([](double value) { return !std::isnan(value); }));
  };
  const auto [first_above, m] = above_and_all(first);
  const auto [second_above, n] = above_and_all(second);
  if (m == 0 || n == 0) return kMissing;
  const double share = (first_above + second_above) / (m + n);
  return two_sided_normal_p(corrected_z(first_above - m * share, m * n / (m + n) * share * (1 - share)));
}

}  // namespace phenoproof
