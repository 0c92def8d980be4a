#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/count_model.hpp"

namespace phenoproof {
namespace {

// The sample whose upper quartile is nearest to the mean one, or the fullest if most of those are zero.
size_t reference_sample(const std::vector<Numbers>& samples, const Numbers& sizes) {
  Numbers quartiles;
  Numbers fullness(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) {
    quartiles.push_back(quantile(samples[i], 0.75) / sizes[i]);
    for (const double count : samples[i]) fullness[i] += std::sqrt(count);
  }
  const bool sparse = median(quartiles) == 0;
  const double usual = mean(quartiles);
  return order_by(samples.size(),
                  [&](size_t i) { return sparse ? -fullness[i] : std::abs(quartiles[i] - usual); })[0];
}

std::vector<bool> left_by_trimming(const Numbers& values, double share) {
  const auto count = static_cast<double>(values.size());
  const double cut = std::floor(count * share);
  std::vector<bool> left;
  for (const double rank : average_ranks(values)) left.push_back(rank >= cut + 1 && rank <= count - cut);
  return left;
}

double trimmed_log2_ratio(const Numbers& own, double own_size, const Numbers& reference,
                          double reference_size) {
  Numbers ratios;
  Numbers levels;
  Numbers variances;
  for (size_t feature = 0; feature < own.size(); ++feature) {
    if (own[feature] == 0 || reference[feature] == 0) continue;
    const double share = own[feature] / own_size;
    const double reference_share = reference[feature] / reference_size;
    // Rounding decides which small counts tie, so the logs are taken as R takes them.
    ratios.push_back(std::log2(share / reference_share));
    levels.push_back(std::log2(share) + std::log2(reference_share));
    variances.push_back((1 - share) / own[feature] + (1 - reference_share) / reference[feature]);
  }
  const std::vector<bool> usual_ratio = left_by_trimming(ratios, 0.3);
  const std::vector<bool> usual_level = left_by_trimming(levels, 0.05);
  double sum = 0;
  double weight = 0;
  for (size_t k = 0; k < ratios.size(); ++k) {
    if (!usual_ratio[k] || !usual_level[k] || variances[k] <= 0) continue;
    sum += ratios[k] / variances[k];
    weight += 1 / variances[k];
  }
  return weight > 0 ? sum / weight : 0;
}

}  // namespace

Numbers tmm_factors(const std::vector<Numbers>& counts, const Numbers& library_sizes) {
  check_library_sizes(library_sizes);
  std::vector<Numbers> samples(library_sizes.size());
  for (const Numbers& feature : counts) {
    if (std::ranges::none_of(feature, [](double count) { return count > 0; })) continue;
    for (size_t i = 0; i < samples.size(); ++i) samples[i].push_back(feature[i]);
  }
  Numbers factors(samples.size(), 1);
  if (samples.empty() || samples[0].empty()) return factors;
  const size_t reference = reference_sample(samples, library_sizes);
  parallel_for(samples.size(), [&](size_t i) {
    factors[i] =
        trimmed_log2_ratio(samples[i], library_sizes[i], samples[reference], library_sizes[reference]);
  });
  const double centre = mean(factors);
  for (double& factor : factors) factor = std::exp2(factor - centre);
  return factors;
}

}  // namespace phenoproof
