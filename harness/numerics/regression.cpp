#include "harness/numerics/regression.hpp"

#include <Eigen/Cholesky>
#include <Eigen/QR>
#include <cmath>
#include <map>

namespace phenoproof {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

VectorXd as_vector(const Numbers& values) {
  return Eigen::Map<const VectorXd>(values.data(), std::ssize(values));
}

// Observations by predictors, after a first column of ones.
MatrixXd design_of(const std::vector<Numbers>& predictors, size_t count) {
  MatrixXd design = MatrixXd::Ones(static_cast<Index>(count), std::ssize(predictors) + 1);
  Index column = 0;
  for (const Numbers& predictor : predictors) design.col(++column) = as_vector(predictor);
  return design;
}

double logistic(double t) { return 1 / (1 + std::exp(-t)); }

// Eigen's blocked product sums in an order that depends on the machine's cache sizes; the lazy one does not.
MatrixXd weighted_gram(const MatrixXd& design, const VectorXd& weights) {
  const MatrixXd weighted = weights.asDiagonal() * design;
  return design.transpose().lazyProduct(weighted);
}

struct Problem {
  MatrixXd design;
  VectorXd response;
  VectorXd weights;
  Link link;
  double ridge;

  double loss(const VectorXd& coefficients) const {
    const VectorXd fitted = design * coefficients;
    double sum = ridge / 2 * coefficients.tail(coefficients.size() - 1).squaredNorm();
    for (Index i = 0; i < fitted.size(); ++i) {
      const double t = fitted[i];
      sum += weights[i] * (link == Link::identity
                               ? (t - response[i]) * (t - response[i]) / 2
                               : std::max(t, 0.0) + std::log1p(std::exp(-std::abs(t))) - response[i] * t);
    }
    return sum;
  }

  // False if the curvature has vanished in some direction.
  bool newton_step(const VectorXd& coefficients, VectorXd& step) const {
    VectorXd fitted = design * coefficients;
    VectorXd curvature = weights;
    for (Index i = 0; i < fitted.size() && link == Link::logit; ++i) {
      fitted[i] = logistic(fitted[i]);
      curvature[i] *= fitted[i] * (1 - fitted[i]);
    }
    const Index slopes = coefficients.size() - 1;
    VectorXd gradient = design.transpose() * weights.cwiseProduct(fitted - response);
    gradient.tail(slopes) += ridge * coefficients.tail(slopes);
    MatrixXd hessian = weighted_gram(design, curvature);
    hessian.diagonal().tail(slopes).array() += ridge;
    const Eigen::LDLT<MatrixXd> factors(hessian);
    step = factors.solve(gradient);
    return factors.vectorD().minCoeff() > 1e-12 * factors.vectorD().maxCoeff();
  }

  bool solve(VectorXd& coefficients) const {
    coefficients = VectorXd::Zero(design.cols());
    double current = loss(coefficients);
    VectorXd step;
    for (int iteration = 0; iteration < 30 + (ridge > 0 ? 70 : 0) && newton_step(coefficients, step);
         ++iteration) {
      const bool last = link == Link::identity || step.cwiseAbs().maxCoeff() < 1e-6;
      double next = loss(coefficients - step);
      for (int halving = 0; halving < 30 && !last && next > current; ++halving)
        next = loss(coefficients - (step /= 2));
      coefficients -= step;
      current = next;
      if (last) return true;
    }
    return false;
  }
};

}  // namespace

LinearFit fit_regression(const std::vector<Numbers>& predictors, const Numbers& response,
                         const RegressionOptions& options) {
  const Index count = std::ssize(response);
  const Index slopes = std::ssize(predictors);
  Problem problem{design_of(predictors, response.size()), as_vector(response),
                  options.weights.empty() ? VectorXd::Ones(count) : as_vector(options.weights), options.link,
                  options.ridge};
  // Ridge slopes lie in the span of the observations, which is the smaller space when genes outnumber
  // samples.
  const bool reduce = slopes > count && options.ridge > 0;
  Eigen::ColPivHouseholderQR<MatrixXd> span;
  if (reduce) {
    span.compute(problem.design.rightCols(slopes).transpose());
    const MatrixXd triangle = span.matrixR().topRows(count).triangularView<Eigen::Upper>();
    problem.design.conservativeResize(count, count + 1);
    problem.design.rightCols(count) = span.colsPermutation() * triangle.transpose();
  }
  VectorXd coefficients;
  const bool converged = problem.solve(coefficients);
  VectorXd found = VectorXd::Zero(slopes);
  found.head(coefficients.size() - 1) = coefficients.tail(coefficients.size() - 1);
  if (reduce) found = span.householderQ() * found;
  return {coefficients[0], Numbers(found.begin(), found.end()), converged};
}

Numbers predict_regression(const LinearFit& fit, Link link, const std::vector<Numbers>& predictors,
                           size_t count) {
  Numbers fitted(count, fit.intercept);
  for (size_t j = 0; j < predictors.size(); ++j) {
    for (size_t i = 0; i < count; ++i) fitted[i] += fit.slopes[j] * predictors[j][i];
  }
  if (link == Link::logit) std::ranges::transform(fitted, fitted.begin(), logistic);
  return fitted;
}

double logistic_slope_variance(const LinearFit& fit, const std::vector<Numbers>& predictors,
                               const Numbers& response, const Indices& clusters) {
  const MatrixXd design = design_of(predictors, response.size());
  const VectorXd fitted = as_vector(predict_regression(fit, Link::logit, predictors, response.size()));
  const VectorXd row = weighted_gram(design, fitted.array() * (1 - fitted.array()))
                           .ldlt()
                           .solve(VectorXd(VectorXd::Unit(design.cols(), 1)));
  const VectorXd influences = (design * row).cwiseProduct(as_vector(response) - fitted);
  std::map<uint32_t, double> by_cluster;
  for (size_t i = 0; i < clusters.size(); ++i) by_cluster[clusters[i]] += influences[static_cast<Index>(i)];
  if (by_cluster.size() == clusters.size()) return row[1];
  double robust = 0;
  for (const auto& [cluster, sum] : by_cluster) robust += sum * sum;
  return std::max(
      row[1], robust * static_cast<double>(by_cluster.size()) / static_cast<double>(by_cluster.size() - 1));
}

}  // namespace phenoproof
