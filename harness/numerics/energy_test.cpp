#include "harness/numerics/energy_test.hpp"

#include "harness/core/random.hpp"

namespace phenoproof {
namespace {

constexpr size_t kLargestExactGroup = 8;
constexpr double kRandomHalvings = 9999;

}  // namespace

double energy_test_p(const std::vector<Numbers>& distances) {
  // The distances' total is fixed, so with equal groups the statistic rises with their sum across the groups.
  const auto across = [&](const std::vector<int>& side) {
    double sum = 0;
    for (size_t i = 0; i < side.size(); ++i) {
      for (size_t j = 0; j < i; ++j) sum += side[i] != side[j] ? distances[i][j] : 0;
    }
    return sum;
  };
  std::vector<int> side(distances.size() / 2, 0);
  side.resize(distances.size(), 1);
  const double observed = across(side) * (1 - 1e-12);
  const bool exact = distances.size() <= 2 * kLargestExactGroup;
  Random random(hash_of("energy test"));
  double halvings = 1;
  double as_far = 1;
  while (exact ? std::ranges::next_permutation(side).found : halvings <= kRandomHalvings) {
    if (!exact) random.shuffle(side);
    ++halvings;
    as_far += across(side) >= observed ? 1 : 0;
  }
  return as_far / halvings;
}

double smallest_energy_p(size_t group_size) {
  if (group_size > kLargestExactGroup) return 1 / (kRandomHalvings + 1);
  double halvings = 1;
  for (size_t k = 1; k <= group_size; ++k)
    halvings *= static_cast<double>(group_size + k) / static_cast<double>(k);
  return 2 / halvings;
}

}  // namespace phenoproof
