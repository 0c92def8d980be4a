#include "harness/numerics/negative_binomial.hpp"

#include <Eigen/Cholesky>
#include <cmath>

namespace phenoproof {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Factorises basis' diag(weights) basis. The slight ridge keeps it regular while means sink to zero.
void factorise_information(const ModelBasis& basis, const Numbers& weights, Eigen::LDLT<MatrixXd>& factors) {
  const auto rank = static_cast<Index>(basis.rank);
  const Eigen::Map<const MatrixXd> columns(basis.values.data(), std::ssize(weights), rank);
  const Eigen::Map<const VectorXd> diagonal(weights.data(), std::ssize(weights));
  const double ridge = 1e-14 * diagonal.maxCoeff();
  factors.compute(MatrixXd::NullaryExpr(rank, rank, [&](Index j, Index k) {
    return j < k ? 0 : columns.col(j).cwiseProduct(diagonal).dot(columns.col(k)) + (j == k ? ridge : 0);
  }));
}

// std::lgamma writes a global, so threads may not share it.
double reentrant_log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

}  // namespace

ModelBasis model_basis(const std::vector<Numbers>& columns) {
  ModelBasis basis;
  for (Numbers values : columns) {
    Eigen::Map<VectorXd> column(values.data(), std::ssize(values));
    const double length = column.norm();
    // The second pass removes what rounding left of the first.
    for (size_t k = 0; k < 2 * basis.rank; ++k) {
      const Eigen::Map<const VectorXd> earlier(&basis.values[k % basis.rank * values.size()], column.size());
      column -= earlier.dot(column) * earlier;
    }
    if (column.norm() <= 1e-7 * length) continue;
    column.normalize();
    append(basis.values, values);
    ++basis.rank;
  }
  return basis;
}

NegativeBinomialModel::NegativeBinomialModel(const ModelBasis& basis, Numbers counts, Numbers log_means)
    : basis_(&basis), counts_(std::move(counts)), log_means_(std::move(log_means)), means_(log_means_) {
  for (double& value : means_) value = std::exp(value);
}

NegativeBinomialModel& NegativeBinomialModel::fit(double dispersion) {
  dispersion_ = dispersion;
  const Index size = std::ssize(counts_);
  const Eigen::Map<const MatrixXd> columns(basis_->values.data(), size, static_cast<Index>(basis_->rank));
  Numbers curvatures(counts_.size());
  Numbers slopes(counts_.size());
  Numbers moves(counts_.size());
  VectorXd score;
  VectorXd step;
  Eigen::LDLT<MatrixXd> factors;
  for (int iteration = 0; iteration < 200; ++iteration) {
    for (size_t i = 0; i < counts_.size(); ++i) {
      const double damping = 1 / (1 + dispersion * means_[i]);
      slopes[i] = (counts_[i] - means_[i]) * damping;
      curvatures[i] = means_[i] * (1 + dispersion * counts_[i]) * damping * damping;
    }
    factorise_information(*basis_, curvatures, factors);
    score = columns.transpose().lazyProduct(Eigen::Map<const VectorXd>(slopes.data(), size));
    step = factors.solve(score);
    Eigen::Map<VectorXd>(moves.data(), size) = columns.lazyProduct(step);
    // A curvature grows at most e-fold as its log mean moves by 1, so a Newton step that short always gains
    // (Bach 2010). Under 1 / dispersion it only shrinks as the mean falls, so a zero count's may fall freely.
    double longest = 1;
    for (size_t i = 0; i < counts_.size(); ++i) {
      const bool sinking = counts_[i] == 0 && dispersion * means_[i] < 1;
      longest = std::max(longest, sinking ? moves[i] : std::abs(moves[i]));
    }
    for (size_t i = 0; i < counts_.size(); ++i) means_[i] = std::exp(log_means_[i] += moves[i] / longest);
    if (score.dot(step) < 1e-8) break;
  }
  return *this;
}

double NegativeBinomialModel::deviance() const {
  double sum = 0;
  for (size_t i = 0; i < counts_.size(); ++i) {
    const double count = counts_[i];
    if (count > 0) sum += count * (std::log(count) - log_means_[i]);
    sum -= dispersion_ > 0 ? (count + 1 / dispersion_) *
                                 (std::log1p(dispersion_ * count) - std::log1p(dispersion_ * means_[i]))
                           : count - means_[i];
  }
  return std::max(2 * sum, 0.0);
}

double NegativeBinomialModel::adjusted_log_likelihood() const {
  const double shape = 1 / dispersion_;
  const double log_shape = std::log(shape);
  const double log_gamma_shape = reentrant_log_gamma(shape);
  double sum = 0;
  Numbers weights(counts_.size());
  for (size_t i = 0; i < counts_.size(); ++i) {
    const double count = counts_[i];
    const double inflation = 1 + dispersion_ * means_[i];
    if (count > 0)
      sum += reentrant_log_gamma(count + shape) - log_gamma_shape + count * (log_means_[i] - log_shape);
    sum -= (count + shape) * std::log(inflation);
    weights[i] = means_[i] / inflation;
  }
  Eigen::LDLT<MatrixXd> factors;
  factorise_information(*basis_, weights, factors);
  for (const double pivot : factors.vectorD()) sum -= std::log(std::max(pivot, 1e-10)) / 2;
  return sum;
}

}  // namespace phenoproof
