#include "harness/numerics/combat.hpp"

#include <cmath>

namespace phenoproof {
namespace {

constexpr double kCombatTolerance = 1e-4;
constexpr size_t kMostCombatRounds = 1000;

// One batch's mean and variance of each standardised gene.
struct BatchEffects {
  Numbers shifts;
  Numbers variances;
};

// The posterior means under a normal prior on the shifts and an inverse gamma prior on the variances, both
// matched to the moments across genes.
BatchEffects shrunk_effects(const BatchEffects& seen, double samples, bool shifts_only) {
  const double prior_shift = mean(seen.shifts);
  const double shift_spread = variance(seen.shifts);
  const auto shift_of = [&](size_t gene, double weight, double noise) {
    return (shift_spread * weight * seen.shifts[gene] + noise * prior_shift) /
           (shift_spread * weight + noise);
  };
  BatchEffects effects = seen;
  if (shifts_only) {
    // sva weighs every batch as one sample here.
    for (size_t gene = 0; gene < seen.shifts.size(); ++gene) effects.shifts[gene] = shift_of(gene, 1, 1);
    std::ranges::fill(effects.variances, 1);
    return effects;
  }
  const double typical = mean(seen.variances);
  const double spread = variance(seen.variances);
  for (size_t round = 0; round < kMostCombatRounds; ++round) {
    double change = 0;
    for (size_t gene = 0; gene < seen.shifts.size(); ++gene) {
      const double shift = shift_of(gene, samples, effects.variances[gene]);
      const double left = seen.shifts[gene] - shift;
      const double squares = (samples - 1) * seen.variances[gene] + samples * left * left;
      // Multiplied through by the spread, which may be zero.
      const double noise = ((squares / 2 + typical) * spread + typical * typical * typical) /
                           ((samples / 2 + 1) * spread + typical * typical);
      // As in sva, the divisor keeps its sign, so a negative shift never prolongs the search.
      change = std::max({change, std::abs(shift - effects.shifts[gene]) / effects.shifts[gene],
                         std::abs(noise - effects.variances[gene]) / effects.variances[gene]});
      effects.shifts[gene] = shift;
      effects.variances[gene] = noise;
    }
    if (change <= kCombatTolerance) break;
  }
  return effects;
}

}  // namespace

std::vector<Numbers> combat(const std::vector<Numbers>& values, const Indices& batches) {
  std::vector<Indices> groups;
  for (const uint32_t batch : distinct(batches))
    groups.push_back(indices_where(batches.size(), [&](size_t i) { return batches[i] == batch; }));
  const Indices genes = indices_where(values.size(), [&](size_t gene) {
    return std::ranges::all_of(groups, [&](const Indices& group) {
      return group.size() == 1 || variance(pick(values[gene], group)) > 0;
    });
  });
  if (groups.size() < 2 || groups.size() == batches.size() || genes.size() < 2) return values;

  Numbers centres;
  Numbers deviations;
  for (const uint32_t gene : genes) {
    double squares = 0;
    for (const Indices& group : groups)
      squares += variance(pick(values[gene], group)) * static_cast<double>(group.size() - 1);
    centres.push_back(mean(values[gene]));
    deviations.push_back(std::sqrt(squares / static_cast<double>(batches.size())));
  }
  const bool shifts_only =
      std::ranges::any_of(groups, [](const Indices& group) { return group.size() == 1; });
  std::vector<Numbers> adjusted = values;
  for (const Indices& group : groups) {
    BatchEffects seen;
    for (size_t k = 0; k < genes.size(); ++k) {
      const Numbers own = pick(values[genes[k]], group);
      seen.shifts.push_back((mean(own) - centres[k]) / deviations[k]);
      seen.variances.push_back(variance(own) / (deviations[k] * deviations[k]));
    }
    const BatchEffects effects = shrunk_effects(seen, static_cast<double>(group.size()), shifts_only);
    for (size_t k = 0; k < genes.size(); ++k) {
      for (const uint32_t sample : group) {
        double& value = adjusted[genes[k]][sample];
        value = centres[k] +
                (value - centres[k] - effects.shifts[k] * deviations[k]) / std::sqrt(effects.variances[k]);
      }
    }
  }
  return adjusted;
}

}  // namespace phenoproof
