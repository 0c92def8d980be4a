#include "harness/numerics/canonical_correlation.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>

namespace phenoproof {
namespace {

// A sum of squares this far below another is rounding.
constexpr double kRoundingShare = 1e-12;

// Centred and of length one, or zero if the values are constant.
Eigen::VectorXd centred_direction(const Numbers& values) {
  const auto count = static_cast<Eigen::Index>(values.size());
  if (!(variance(values) > 0)) return Eigen::VectorXd::Zero(count);
  return (Eigen::VectorXd::Map(values.data(), count).array() - mean(values)).matrix().normalized();
}

}  // namespace

std::array<Numbers, 2> leading_two_components(const std::vector<Numbers>& columns) {
  const size_t samples = columns.empty() ? 0 : columns[0].size();
  std::array<Numbers, 2> components{Numbers(samples), Numbers(samples)};
  if (samples < 2) return components;
  const auto count = static_cast<Eigen::Index>(samples);
  Eigen::MatrixXd products = Eigen::MatrixXd::Zero(count, count);
  for (const Numbers& column : columns) {
    const Eigen::VectorXd direction = centred_direction(column);
    for (Eigen::Index i = 0; i < count; ++i) products.col(i) += direction[i] * direction;
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(products);
  for (const Eigen::Index k : {0, 1}) {
    const double strength = solver.eigenvalues()[count - 1 - k];
    if (strength <= kRoundingShare * solver.eigenvalues()[count - 1]) break;
    const auto axis = solver.eigenvectors().col(count - 1 - k);
    Eigen::VectorXd::Map(components[static_cast<size_t>(k)].data(), count) =
        axis * std::copysign(std::sqrt(strength * static_cast<double>(samples - 1)),
                             axis.maxCoeff() + axis.minCoeff());
  }
  return components;
}

CanonicalTest canonical_correlation(const std::array<Numbers, 2>& components, const Numbers& covariate,
                                    size_t permutations, const Random& random) {
  const Indices known = indices_where(covariate.size(), [&](size_t i) { return !std::isnan(covariate[i]); });
  if (components[0].empty()) return {kMissing, kMissing};
  const Eigen::VectorXd first = centred_direction(pick(components[0], known));
  Eigen::VectorXd second = centred_direction(pick(components[1], known));
  second -= first.dot(second) * first;
  second *= second.squaredNorm() > kRoundingShare ? 1 / second.norm() : 0;
  const Eigen::VectorXd response = centred_direction(pick(covariate, known));
  if (response.isZero() || (first.isZero() && second.isZero())) return {kMissing, kMissing};

  Numbers shuffled(response.begin(), response.end());
  const auto explained = [&] {
    const auto values = Eigen::VectorXd::Map(shuffled.data(), response.size());
    return std::pow(first.dot(values), 2) + std::pow(second.dot(values), 2);
  };
  const double observed = explained();
  Random draws = random;
  double reached = 0;
  for (size_t k = 0; k < permutations; ++k) {
    draws.shuffle(shuffled);
    reached += explained() >= observed - kRoundingShare ? 1 : 0;
  }
  return {std::sqrt(std::min(observed, 1.0)), (reached + 1) / static_cast<double>(permutations + 1)};
}

}  // namespace phenoproof
