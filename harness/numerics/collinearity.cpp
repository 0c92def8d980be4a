#include "harness/numerics/collinearity.hpp"

#include "harness/numerics/regression.hpp"

namespace phenoproof {

Numbers variance_inflation(const std::vector<Numbers>& predictors) {
  Numbers factors(predictors.size(), kMissing);
  const Indices varying =
      indices_where(predictors.size(), [&](size_t j) { return distinct(predictors[j]).size() > 1; });
  for (const uint32_t j : varying) {
    Indices rest = varying;
    std::erase(rest, j);
    const std::vector<Numbers> others = pick(predictors, rest);
    const Numbers& own = predictors[j];
    const LinearFit fit = fit_regression(others, own, {.link = Link::identity});
    const double unexplained =
        variance(differences(own, predict_regression(fit, Link::identity, others, own.size()))) /
        variance(own);
    factors[j] = unexplained > 1e-14 ? 1 / unexplained : std::numeric_limits<double>::infinity();
  }
  return factors;
}

}  // namespace phenoproof
