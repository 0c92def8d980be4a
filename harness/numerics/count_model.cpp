#include "harness/numerics/count_model.hpp"

#include <Eigen/LU>
#include <cmath>
#include <numbers>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/numerics/negative_binomial.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "harness/numerics/variance_prior.hpp"

namespace phenoproof {
namespace {

constexpr size_t kFeaturesPerBlock = 64;
// The dispersions that are tried double from one to the next, with 0.1 in the middle.
constexpr int kDispersionsTried = 21;
constexpr int kMiddleDispersion = kDispersionsTried / 2;
using DispersionProfile = Eigen::Vector<double, kDispersionsTried>;

double dispersion_at(double place) { return 0.1 * std::exp2(place - kMiddleDispersion); }

double total_of(const Numbers& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

// Where the cubic spline of Forsythe, Malcolm and Moler through a profile is highest.
double spline_peak(const DispersionProfile& heights) {
  constexpr int kLast = kDispersionsTried - 1;
  Eigen::MatrixXd equations = Eigen::MatrixXd::Zero(kDispersionsTried, kDispersionsTried);
  DispersionProfile bends;
  for (int k = 1; k < kLast; ++k) {
    equations.row(k).segment<3>(k - 1) << 1, 4, 1;
    bends[k] = 6 * (heights[k - 1] - 2 * heights[k] + heights[k + 1]);
  }
  // At each end, the third derivative is that of the cubic through the nearest four points.
  for (const auto& [end, next, after] : {std::array{0, 1, 2}, std::array{kLast, kLast - 1, kLast - 2}}) {
    equations(end, end) = -6;
    equations(end, next) = 6;
    bends[end] = bends[after] - bends[next];
  }
  const DispersionProfile curvatures = equations.fullPivLu().solve(bends);
  int best = 0;
  heights.maxCoeff(&best);
  double low = std::max(best - 1, 0);
  double high = std::min(best + 1, kLast);
  while (high - low > 1e-12) {
    const double middle = (low + high) / 2;
    const int k = static_cast<int>(middle);
    const double t = middle - k;
    const double slope =
        heights[k + 1] - heights[k] +
        (curvatures[k + 1] * (3 * t * t - 1) - curvatures[k] * (3 * (1 - t) * (1 - t) - 1)) / 6;
    (slope > 0 ? low : high) = middle;
  }
  return dispersion_at(low);
}

// The samples whose mean is not fitted as exactly zero, which alone say anything of the variance.
struct InformativeSamples {
  Indices samples;
  ModelBasis basis;

  double freedom() const { return static_cast<double>(samples.size() - basis.rank); }
};

struct CountDesign {
  Numbers sizes;
  Numbers offsets;
  /// The intercept is first, and the tested predictor last.
  std::vector<Numbers> columns;
  ModelBasis full;
  ModelBasis reduced;

  CountDesign(Numbers library_sizes, const std::vector<Numbers>& predictors)
      : sizes(std::move(library_sizes)), columns{Numbers(sizes.size(), 1)} {
    for (const double size : sizes) offsets.push_back(std::log(size));
    columns.insert(columns.end(), predictors.begin() + 1, predictors.end());
    reduced = model_basis(columns);
    columns.push_back(predictors[0]);
    full = model_basis(columns);
  }

  NegativeBinomialModel fitted(const ModelBasis& basis, const Numbers& counts, double dispersion) const {
    const double log_rate = std::log(total_of(counts) / total_of(sizes));
    Numbers start = offsets;
    for (double& value : start) value += log_rate;
    NegativeBinomialModel model(basis, counts, std::move(start));
    model.fit(dispersion);
    return model;
  }

  InformativeSamples informative(const Numbers& counts, const NegativeBinomialModel& model) const {
    const Indices samples =
        indices_where(counts.size(), [&](size_t i) { return std::max(counts[i], model.means()[i]) >= 1e-4; });
    if (samples.size() == counts.size()) return {samples, full};
    std::vector<Numbers> kept;
    for (const Numbers& column : columns) kept.push_back(pick(column, samples));
    return {samples, model_basis(kept)};
  }

  // An eighth of a count, shared in proportion to the libraries, keeps it finite when a group has none.
  double log2_fold_change(Numbers counts, double dispersion) const {
    const double added = 0.125 / mean(sizes);
    for (size_t i = 0; i < counts.size(); ++i) counts[i] += added * sizes[i];
    // The last column of the basis is orthogonal to every predictor but the tested one.
    const auto along_last = [&](const Numbers& values) {
      return std::inner_product(values.begin(), values.end(), full.values.end() - std::ssize(values), 0.0);
    };
    return along_last(differences(fitted(full, counts, dispersion).log_means(), offsets)) /
           along_last(columns.back()) / std::numbers::ln2;
  }
};

// Maximises the adjusted likelihood summed over the features (McCarthy, Chen and Smyth 2012).
double common_dispersion(const std::vector<Numbers>& counts, const CountDesign& design) {
  const DispersionProfile flat = DispersionProfile::Zero();
  std::vector sums(block_count(counts.size(), kFeaturesPerBlock), flat);
  parallel_blocks(counts.size(), kFeaturesPerBlock, [&](const Block& block) {
    for (size_t feature = block.begin; feature < block.end; ++feature) {
      const Numbers& own = counts[feature];
      if (total_of(own) < 5) continue;
      const NegativeBinomialModel rough = design.fitted(design.full, own, 0.05);
      const InformativeSamples kept = design.informative(own, rough);
      if (kept.freedom() == 0) continue;
      NegativeBinomialModel model(kept.basis, pick(own, kept.samples), pick(rough.log_means(), kept.samples));
      for (int k = 0; k < kDispersionsTried; ++k)
        sums[block.index][k] += model.fit(dispersion_at(k)).adjusted_log_likelihood();
    }
  });
  DispersionProfile total = flat;
  for (const DispersionProfile& sum : sums) total += sum;
  return spline_peak(total);
}

struct FeatureFit {
  double log2_fold_change;
  double deviance_gain;
  double least_mean;
  VarianceEstimate quasi_dispersion;
};

FeatureFit fit_feature(const Numbers& counts, const CountDesign& design, double dispersion) {
  const NegativeBinomialModel model = design.fitted(design.full, counts, dispersion);
  const double deviance = model.deviance();
  const double freedom = design.informative(counts, model).freedom();
  return {design.log2_fold_change(counts, dispersion),
          std::max(design.fitted(design.reduced, counts, dispersion).deviance() - deviance, 0.0),
          std::ranges::min(model.means()),
          {freedom > 0 ? deviance / freedom : 0, freedom}};
}

double poisson_ratio_p(const Numbers& counts, const CountDesign& design) {
  const double gain =
      design.fitted(design.reduced, counts, 0).deviance() - design.fitted(design.full, counts, 0).deviance();
  return two_sided_normal_p(std::sqrt(std::max(gain, 0.0)));
}

}  // namespace

void check_library_sizes(const Numbers& library_sizes) {
  for (const double size : library_sizes) {
    if (!(size > 0))
      throw InputError("A sample has a total count of {}, but it must be positive. Leave the sample out.",
                       size);
  }
}

std::vector<CountTest> quasi_likelihood_test(const std::vector<Numbers>& counts, const Numbers& library_sizes,
                                             const std::vector<Numbers>& predictors) {
  check_library_sizes(library_sizes);
  const CountDesign design(library_sizes, predictors);
  std::vector<CountTest> tests(counts.size());
  if (design.full.rank == design.reduced.rank || design.full.rank == library_sizes.size()) return tests;
  const double dispersion = common_dispersion(counts, design);
  const Indices seen =
      indices_where(counts.size(), [&](size_t feature) { return total_of(counts[feature]) > 0; });
  std::vector<FeatureFit> fits(seen.size());
  parallel_blocks(seen.size(), kFeaturesPerBlock, [&](const Block& block) {
    for (size_t k = block.begin; k < block.end; ++k)
      fits[k] = fit_feature(counts[seen[k]], design, dispersion);
  });
  std::vector<VarianceEstimate> scales;
  for (const FeatureFit& fit : fits) scales.push_back(fit.quasi_dispersion);
  scales = moderate_variances(scales);
  const auto all_freedom = static_cast<double>(counts.size() * (library_sizes.size() - design.full.rank));
  parallel_blocks(seen.size(), kFeaturesPerBlock, [&](const Block& block) {
    for (size_t k = block.begin; k < block.end; ++k) {
      const auto [scale, freedom] = scales[k];
      CountTest& test = tests[seen[k]];
      test.log2_fold_change = fits[k].log2_fold_change;
      if (freedom == 0 || !(scale > 0)) continue;
      test.p = variance_ratio_tail(fits[k].deviance_gain / scale, 1, std::min(freedom, all_freedom));
      // Counts are not believed to vary less than Poisson's.
      if (scale * (1 + dispersion * fits[k].least_mean) < 1)
        test.p = std::max(test.p, poisson_ratio_p(counts[seen[k]], design));
    }
  });
  return tests;
}

}  // namespace phenoproof
