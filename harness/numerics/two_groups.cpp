#include "harness/numerics/two_groups.hpp"

#include <cmath>

#include "harness/numerics/distributions.hpp"

namespace phenoproof {

GroupMoments moments_of_group(const Numbers& values) {
  return {static_cast<double>(values.size()), mean(values), variance(values)};
}

double welch_p(const Numbers& first, const Numbers& second) {
  return welch_p_from_moments(moments_of_group(first), moments_of_group(second));
}

double welch_p_from_moments(const GroupMoments& first, const GroupMoments& second) {
  const double noise = first.variance / first.count + second.variance / second.count;
  if (first.count < 2 || second.count < 2 || noise == 0) return kMissing;
  const auto part = [&](const GroupMoments& group) {
    const double share = group.variance / group.count / noise;
    return share * share / (group.count - 1);
  };
  return two_sided_t_p((first.mean - second.mean) / std::sqrt(noise), 1 / (part(first) + part(second)));
}

double fisher_exact_p(size_t a, size_t b, size_t c, size_t d) {
  // The log chance of each table with these margins, up to a constant, from the one with the least `a`.
  const size_t observed = std::min(a, d);
  const auto product = [](size_t x, size_t y) { return static_cast<double>(x) * static_cast<double>(y); };
  Numbers logs{0};
  for (a -= observed, d -= observed, b += observed, c += observed; b > 0 && c > 0; --b, --c)
    logs.push_back(logs.back() + std::log(product(b, c) / product(++a, ++d)));
  const double highest = std::ranges::max(logs);
  double extreme = 0;
  double total = 0;
  for (const double log_chance : logs) {
    const double chance = std::exp(log_chance - highest);
    total += chance;
    // R's allowance, so that rounding cannot part equally likely tables.
    if (log_chance <= logs[observed] + 1e-7) extreme += chance;
  }
  return extreme / total;
}

}  // namespace phenoproof
