#include "harness/numerics/variance_prior.hpp"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>

#include "harness/core/parallel.hpp"

namespace phenoproof {
namespace {

constexpr double kUnlimitedFreedom = std::numeric_limits<double>::infinity();
// The shares of the log variances that are Winsorised.
constexpr double kLowShare = 0.05;
constexpr double kHighShare = 0.1;

// The F distribution, with its limit for an exactly known denominator.
struct VarianceRatio {
  double numerator;
  double denominator;

  // `use` gets a distribution of Boost's and the factor that takes a ratio to its scale.
  template <class Use>
  double with(Use use) const {
    using Quick = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    if (std::isinf(denominator))
      return use(boost::math::chi_squared_distribution<double, Quick>(numerator), numerator);
    return use(boost::math::fisher_f_distribution<double, Quick>(numerator, denominator), 1.0);
  }
  double above(double ratio) const {
    return with([&](const auto& law, double factor) { return cdf(complement(law, ratio * factor)); });
  }
  double below(double ratio) const {
    return with([&](const auto& law, double factor) { return cdf(law, ratio * factor); });
  }
  double density(double ratio) const {
    return with([&](const auto& law, double factor) { return factor * pdf(law, ratio * factor); });
  }
  double with_above(double chance) const {
    return with([&](const auto& law, double factor) { return quantile(complement(law, chance)) / factor; });
  }
  double with_below(double chance) const {
    return with([&](const auto& law, double factor) { return quantile(law, chance) / factor; });
  }
};

struct LogMoments {
  double mean;
  double variance;
};

LogMoments winsorised_moments(const VarianceRatio& law) {
  const double low = std::log(law.with_below(kLowShare));
  const double high = std::log(law.with_above(kHighShare));
  const auto expected = [&](auto of) {
    const auto weighted = [&](double z) { return of(z) * std::exp(z) * law.density(std::exp(z)); };
    return kLowShare * of(low) + kHighShare * of(high) +
           boost::math::quadrature::gauss<double, 30>::integrate(weighted, low, high);
  };
  const double centre = expected([](double z) { return z; });
  return {centre, expected([&](double z) { return (z - centre) * (z - centre); })};
}

LogMoments winsorised_moments(Numbers values) {
  for (double& value : values) value = std::log(value);
  const double low = quantile(values, kLowShare);
  const double high = quantile(values, 1 - kHighShare);
  for (double& value : values) value = std::clamp(value, low, high);
  return {mean(values), variance(values)};
}

// The degrees of freedom, from `least` up, at which a falling function meets its target.
template <class Falling>
double freedom_where(Falling falling, double target, double least) {
  double low = std::log(least);
  double high = std::log(std::max(least, 1e8));
  while (high - low > 1e-11) {
    const double middle = (low + high) / 2;
    (falling(std::exp(middle)) > target ? low : high) = middle;
  }
  return std::exp(low);
}

// What the log of an estimate falls short of the log of its variance, on average.
double log_shortfall(double freedom) { return std::log(freedom / 2) - boost::math::digamma(freedom / 2); }

VarianceEstimate prior_by_moments(Numbers values, const Numbers& freedoms) {
  if (values.size() < 2) return {mean(values), 0};
  const auto log_variance = [](double freedom) { return boost::math::trigamma(freedom / 2); };
  const double typical = median(values);
  Numbers logs;
  Numbers noise;
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = std::max(values[i], 1e-5 * (typical > 0 ? typical : 1));
    logs.push_back(std::log(values[i]) + log_shortfall(freedoms[i]));
    noise.push_back(log_variance(freedoms[i]));
  }
  const double excess = variance(logs) - mean(noise);
  if (excess <= 0) return {mean(values), kUnlimitedFreedom};
  const double freedom = freedom_where(log_variance, excess, 1e-3);
  return {std::exp(mean(logs) - log_shortfall(freedom)), freedom};
}

// The values that would be as extreme under the prior if all had `common` degrees of freedom.
Numbers at_common_freedom(Numbers values, const Numbers& freedoms, double common,
                          const VarianceEstimate& prior) {
  parallel_blocks(values.size(), 256, [&](const Block& block) {
    const VarianceRatio to{common, prior.freedom};
    for (size_t i = block.begin; i < block.end; ++i) {
      if (freedoms[i] == common) continue;
      const VarianceRatio from{freedoms[i], prior.freedom};
      const double ratio = values[i] / prior.value;
      const double above = from.above(ratio);
      // Quantiles further out than this are beyond Boost's search.
      const double chance = std::max(above < 0.5 ? above : from.below(ratio), 1e-100);
      values[i] = prior.value * (above < 0.5 ? to.with_above(chance) : to.with_below(chance));
    }
  });
  return values;
}

// The prior's degrees of freedom under which the largest ratio would be about the median.
double outlier_freedom(double largest, VarianceRatio law) {
  for (int refinement = 0; refinement < 2 && law.denominator > 0; ++refinement)
    law.denominator *= std::log(0.5) / std::log(law.above(largest));
  return law.denominator;
}

// The prior's degrees of freedom for each ratio, which are fewer if it is larger than its rank leads one to
// expect.
Numbers discounted_freedoms(const Numbers& ratios, const VarianceRatio& law) {
  const auto count = static_cast<double>(ratios.size());
  const Numbers ranks = average_ranks(ratios);
  const Indices order = order_by(ratios.size(), [&](size_t i) { return -ratios[i]; });
  Numbers ordinary;
  for (const uint32_t i : order)
    ordinary.push_back(std::min(1.0, law.above(ratios[i]) * count / (count - ranks[i] + 0.5)));
  Numbers freedoms(ratios.size(), law.denominator);
  if (std::ranges::min(ordinary) == 1) return freedoms;
  if (std::isinf(law.denominator)) {
    for (size_t k = 0; k < order.size() && ordinary[k] < 1; ++k)
      freedoms[k] = ordinary[k] * count * law.numerator;
  } else {
    const double fewest = outlier_freedom(ratios[order[0]], law);
    Numbers running_means;
    double sum = 0;
    for (size_t k = 0; k < order.size(); ++k) {
      sum += freedoms[k] = fewest + ordinary[k] * (law.denominator - fewest);
      running_means.push_back(sum / static_cast<double>(k + 1));
    }
    const auto lowest = std::ranges::min_element(running_means);
    std::fill_n(freedoms.begin(), lowest - running_means.begin() + 1, *lowest);
  }
  // A smaller ratio never gets fewer.
  for (size_t k = 1; k < order.size(); ++k) freedoms[k] = std::max(freedoms[k], freedoms[k - 1]);
  return pick(freedoms, invert(order, order.size()));
}

struct RobustPrior {
  VarianceEstimate usual;
  /// For each estimate; none if all have the usual ones.
  Numbers freedoms = {};
};

RobustPrior robust_prior(Numbers values, const Numbers& freedoms) {
  const VarianceEstimate plain = prior_by_moments(values, freedoms);
  const double typical = median(values);
  if (static_cast<double>(values.size()) * kHighShare < 1 || typical == 0) return {plain};
  for (double& value : values) value = std::max(value, 1e-12 * typical);
  const double common = std::ranges::max(freedoms);
  values = at_common_freedom(std::move(values), freedoms, common, plain);
  const LogMoments observed = winsorised_moments(values);
  const auto spread = [&](double freedom) {
    return winsorised_moments(VarianceRatio{common, freedom}).variance;
  };
  VarianceRatio law{common, kUnlimitedFreedom};
  if (observed.variance > spread(kUnlimitedFreedom)) {
    if (std::isinf(plain.freedom)) return {plain};
    law.denominator = freedom_where(spread, observed.variance, plain.freedom);
  }
  const double scale = std::exp(observed.mean - winsorised_moments(law).mean);
  for (double& value : values) value /= scale;
  return {{scale, law.denominator}, discounted_freedoms(values, law)};
}

}  // namespace

std::vector<VarianceEstimate> moderate_variances(const std::vector<VarianceEstimate>& estimates,
                                                 VariancePrior kind) {
  const Indices informative =
      indices_where(estimates.size(), [&](size_t i) { return estimates[i].freedom > 0; });
  Numbers values;
  Numbers freedoms;
  for (const uint32_t i : informative) {
    values.push_back(estimates[i].value);
    freedoms.push_back(estimates[i].freedom);
  }
  const RobustPrior prior = kind == VariancePrior::robust ? robust_prior(values, freedoms)
                                                          : RobustPrior{prior_by_moments(values, freedoms)};
  std::vector moderated(estimates.size(), prior.usual);
  for (size_t k = 0; k < informative.size(); ++k) {
    auto& [value, freedom] = moderated[informative[k]];
    freedom = freedoms[k] + (prior.freedoms.empty() ? freedom : prior.freedoms[k]);
    value += (values[k] - value) * freedoms[k] / freedom;
  }
  return moderated;
}

double variance_ratio_tail(double ratio, double numerator_freedom, double denominator_freedom) {
  return VarianceRatio{numerator_freedom, denominator_freedom}.above(ratio);
}

}  // namespace phenoproof
