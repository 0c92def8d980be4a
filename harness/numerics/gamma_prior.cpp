#include "harness/numerics/gamma_prior.hpp"

#include <boost/math/tools/minima.hpp>
#include <cmath>

#include "harness/numerics/sorting.hpp"

namespace phenoproof {
namespace {

// At the average mean. The ends stand for no prior at all and for a rate that is known.
constexpr double kLeastShape = 1e-4;
constexpr double kGreatestShape = 1e4;
constexpr int kShapeBits = 12;
constexpr double kSizeBinWidth = 0.1;

// std::lgamma writes to a global.
double log_gamma_function(double value) {
  int sign = 0;
  return lgamma_r(value, &sign);
}

// The negative binomial log likelihood, less what the prior cannot change, has a part without the sizes...
double count_term(double count, double shape) {
  return count > 0 ? log_gamma_function(count + shape) - log_gamma_function(shape) : 0;
}

// ...and a part that is linear in the count.
double size_term(double count, double size, double shape, double mean) {
  return -shape * std::log1p(size * mean / shape) - (count > 0 ? count * std::log(size + shape / mean) : 0);
}

// The best prior of a power, and its log likelihood.
template <class LogLikelihood>
std::pair<GammaPrior, double> most_likely_prior(int power, double average, LogLikelihood log_likelihood) {
  const auto prior = [&](double log_shape) {
    return GammaPrior{std::exp(log_shape) / GammaPrior{1, power}.shape(average), power};
  };
  const auto [best, loss] = boost::math::tools::brent_find_minima(
      [&](double log_shape) { return -log_likelihood(prior(log_shape)); }, std::log(kLeastShape),
      std::log(kGreatestShape), kShapeBits);
  return {prior(best), -loss};
}

}  // namespace

GammaPrior fit_gamma_prior(const Numbers& counts, const Numbers& sizes, const Numbers& means) {
  const auto log_likelihood = [&](const GammaPrior& prior) {
    double sum = 0;
    for (size_t i = 0; i < counts.size(); ++i) {
      const double shape = prior.shape(means[i]);
      sum += count_term(counts[i], shape) + size_term(counts[i], sizes[i], shape, means[i]);
    }
    return sum;
  };
  auto best = most_likely_prior(0, mean(means), log_likelihood);
  for (const int power : {1, 2}) {
    const auto other = most_likely_prior(power, mean(means), log_likelihood);
    if (other.second > best.second) best = other;
  }
  return best.first;
}

SizeBins::SizeBins(const Numbers& sizes) {
  Numbers steps;
  for (const double size : sizes) steps.push_back(std::floor(std::log(size) / kSizeBinWidth));
  const Numbers used = distinct(steps);
  for (const double step : steps)
    bin_of_.push_back(static_cast<uint32_t>(std::ranges::lower_bound(used, step) - used.begin()));
  for (const Indices& bin : group_positions(bin_of_, used.size())) {
    members_.push_back(static_cast<double>(bin.size()));
    sizes_.push_back(mean(pick(sizes, bin)));
  }
}

GammaPrior SizeBins::fit_prior(const SparseRow& counts, double mean) const {
  Numbers totals(sizes_.size());
  for (size_t k = 0; k < counts.size(); ++k) totals[bin_of_[counts.columns[k]]] += counts.values[k];
  Numbers sorted(counts.values.begin(), counts.values.end());
  sort_keys(sorted);
  std::vector<std::pair<double, double>> repeats;
  for (const double count : sorted) {
    if (repeats.empty() || repeats.back().first != count) repeats.emplace_back(count, 0);
    ++repeats.back().second;
  }
  const auto log_likelihood = [&](const GammaPrior& prior) {
    double sum = 0;
    for (const auto& [count, times] : repeats) sum += times * count_term(count, prior.scale);
    for (size_t bin = 0; bin < totals.size(); ++bin)
      sum += members_[bin] * size_term(totals[bin] / members_[bin], sizes_[bin], prior.scale, mean);
    return sum;
  };
  return most_likely_prior(0, mean, log_likelihood).first;
}

}  // namespace phenoproof
