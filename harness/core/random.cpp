#include "harness/core/random.hpp"

#include <cmath>
#include <numbers>

#include "harness/core/indices.hpp"

namespace phenoproof {

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

// By inversion.
uint32_t Random::negative_binomial(double mean, double dispersion) {
  double left = uniform();
  if (left < 1 - mean) return 0;  // P(0) exceeds 1 - mean, so most sparse draws need no pow
  const double size = 1 / dispersion;
  const double ratio = mean / (mean + size);
  uint32_t count = 0;
  for (double mass = std::pow(1 - ratio, size); left >= mass && mass > 1e-300; ++count) {
    left -= mass;
    mass *= ratio * (count + size) / (count + 1);
  }
  return count;
}

double Random::binomial(double trials, double probability) {
  if (probability > 0.5) return trials - binomial(trials, 1 - probability);
  const double mean = trials * probability;
  if (mean >= 30)
    return std::clamp(std::round(mean + normal() * std::sqrt(mean * (1 - probability))), 0.0, trials);
  double left = uniform();
  double count = 0;
  for (double mass = std::pow(1 - probability, trials); left >= mass && count < trials; ++count) {
    left -= mass;
    mass *= probability / (1 - probability) * (trials - count) / (count + 1);
  }
  return count;
}

std::vector<uint32_t> Random::permutation(size_t count) {
  Indices order = all_indices(count);
  shuffle(order);
  return order;
}

std::vector<uint32_t> Random::subset(size_t count, size_t most) {
  std::vector<uint32_t> chosen;
  // Knuth's selection sampling.
  for (uint32_t i = 0; i < count; ++i) {
    if (below(count - i) < most - chosen.size()) chosen.push_back(i);
  }
  return chosen;
}

}  // namespace phenoproof
