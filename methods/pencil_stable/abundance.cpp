#include "methods/pencil_stable/abundance.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "methods/pencil_stable/reading.hpp"

namespace phenoproof::stable {
namespace {

constexpr size_t kBins = 500;

size_t bin_of(double correlation) {
  return std::min(static_cast<size_t>(std::abs(correlation) * kBins), kBins - 1);
}

struct NullCorrelations {
  /// For each shuffle, the sum of fourth powers. That heeds one small, strong state as well as many weak
  /// ones.
  Numbers powers;
  /// Over the shuffles after the first, how many correlations fall in each bin of size.
  Numbers counts;
};

NullCorrelations correlate(const FloatMatrix& by_landmark, const FloatMatrix& contrasts) {
  constexpr size_t block_size = 64;
  const size_t shuffles = contrasts.columns();
  std::vector parts(block_count(by_landmark.rows(), block_size), NullCorrelations{});
  parallel_blocks(by_landmark.rows(), block_size, [&](const Block& block) {
    NullCorrelations& part = parts[block.index] = {Numbers(shuffles), Numbers(kBins)};
    FloatMatrix correlations(block.size(), shuffles);
    multiply_into(by_landmark.select_rows(block.indices()), contrasts, correlations);
    for (size_t i = 0; i < block.size(); ++i) {
      const float* const own = correlations.row(i);
      for (size_t b = 0; b < shuffles; ++b) part.powers[b] += own[b] * own[b] * own[b] * own[b];
      for (size_t b = 1; b < shuffles; ++b) ++part.counts[bin_of(own[b])];
    }
  });
  NullCorrelations total{Numbers(shuffles), Numbers(kBins)};
  for (const NullCorrelations& part : parts) {
    std::transform(part.powers.begin(), part.powers.end(), total.powers.begin(), total.powers.begin(),
                   std::plus());
    std::transform(part.counts.begin(), part.counts.end(), total.counts.begin(), total.counts.begin(),
                   std::plus());
  }
  return total;
}

// The least size of correlation that shuffles reach at most `rate` times as often as the truth does.
double threshold_for(const Numbers& correlations, const NullCorrelations& null, double rate) {
  Numbers counts(kBins);
  for (const double correlation : correlations) ++counts[bin_of(correlation)];
  double threshold = std::numeric_limits<double>::infinity();
  double found = 0;
  double expected = 0;
  for (size_t bin = kBins; bin-- > 1;) {
    found += counts[bin];
    expected += null.counts[bin] / static_cast<double>(null.powers.size() - 1);
    if (found > 0 && expected <= rate * found) threshold = static_cast<double>(bin) / kBins;
  }
  return threshold;
}

}  // namespace

AbundanceTest test_abundance(const FloatMatrix& roots, const Design& design, double false_discovery_rate) {
  const Numbers weights = design.weights(design.units);
  const FloatMatrix by_landmark = standardised_columns(roots, weights).transposed();
  AbundanceTest test;
  Numbers powers(design.shuffles.size());
  for (const Numbers& response : design.responses) {
    const NullCorrelations null = correlate(by_landmark, design.contrasts(response, weights));
    std::transform(powers.begin(), powers.end(), null.powers.begin(), powers.begin(),
                   [](double a, double b) { return std::max(a, b); });
    const Lines lines = fit_lines(roots, response, weights);
    const double threshold = threshold_for(lines.correlations, null, false_discovery_rate);
    AbundanceField& field = test.fields.emplace_back();
    for (size_t j = 0; j < roots.columns(); ++j) {
      const double high = std::pow(std::max(lines.at_zero[j] + lines.slopes[j], 0.0), 2);
      const double low = std::pow(std::max(lines.at_zero[j] - lines.slopes[j], 0.0), 2);
      field.effects.push_back(high + low > 0 ? (high - low) / (high + low) : 0);
      field.strengths.push_back(lines.correlations[j] / threshold);
    }
  }
  test.p = shares_reaching(powers, powers);
  return test;
}

}  // namespace phenoproof::stable
