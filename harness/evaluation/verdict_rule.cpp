#include "harness/evaluation/verdict_rule.hpp"

#include <cmath>

#include "harness/numerics/energy_test.hpp"

namespace phenoproof {
namespace {

constexpr double kLevel = 0.05;
// Another order of summing may change a score's last digits.
constexpr double kRounding = 1e-9;

}  // namespace

double seed_noise(const std::vector<Numbers>& distances, size_t replicates) {
  Numbers within;
  for (size_t i = 0; i < replicates; ++i)
    within.insert(within.end(), distances[i].data(), distances[i].data() + i);
  return mean(within);
}

void decide(const std::vector<Numbers>& distances, const VerdictRule& rule, VerdictRow& row) {
  const size_t replicates = distances.size() / 2;
  Numbers across;
  bool agree = true;
  for (size_t i = 0; i < replicates; ++i) {
    agree = agree && distances[i][replicates + i] <= kRounding;
    for (size_t j = 0; j < replicates; ++j) {
      // Runs with the same seed are closer than seeds are to each other, which would hide an effect.
      if (i != j || replicates == 1) across.push_back(distances[i][replicates + j]);
    }
  }
  const bool defined = std::ranges::none_of(distances, [](const Numbers& line) {
    return std::ranges::any_of(line, [](double distance) { return std::isnan(distance); });
  });
  row.seed_noise = rule.uses_seed ? seed_noise(distances, replicates) : 0;
  row.effect =
      agree ? 0 : rule.effect.value_or(mean(across) - (std::isnan(row.seed_noise) ? 0 : row.seed_noise));
  const bool noiseless = row.seed_noise <= kRounding;
  if (defined && !agree && !noiseless && replicates > 1) row.p = energy_test_p(distances);
  const bool past_margin = (rule.effect ? std::abs(row.effect) : row.effect) > rule.margin;

  Verdict verdict = Verdict::within_noise;
  if (agree) {
    verdict = Verdict::invariant;
  } else if (defined && past_margin && (noiseless || row.p <= kLevel)) {
    verdict = Verdict::sensitive;
  } else if (rule.is_overlap && is_unstable(row.seed_noise)) {
    verdict = Verdict::unstable;
  } else if (!defined || (!noiseless && smallest_energy_p(replicates) > kLevel)) {
    verdict = Verdict::undetermined;
  }
  row.verdict = name_of(verdict);
}

}  // namespace phenoproof
