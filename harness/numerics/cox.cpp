#include "harness/numerics/cox.hpp"

#include <Eigen/Cholesky>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

namespace phenoproof {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

struct PartialLikelihood {
  double log_value;
  VectorXd score;
  MatrixXd information;
};

struct CoxProblem {
  /// A column for each subject: a one, then the standardised predictors.
  MatrixXd subjects;
  std::vector<Departures> departures;
  TiedTimes ties;

  // The leading one makes a single matrix hold the sums of hazard times 1, x and x x'.
  MatrixXd moments(const Indices& members, const VectorXd& log_hazards) const {
    MatrixXd sums = MatrixXd::Zero(subjects.rows(), subjects.rows());
    for (const uint32_t i : members)
      sums += std::exp(log_hazards[i]) * subjects.col(i).lazyProduct(subjects.col(i).transpose());
    return sums;
  }

  PartialLikelihood at(const VectorXd& coefficients) const {
    const Index size = coefficients.size();
    const VectorXd log_hazards = subjects.bottomRows(size).transpose().lazyProduct(coefficients);
    PartialLikelihood sum{0, VectorXd::Zero(size), MatrixXd::Zero(size, size)};
    MatrixXd at_risk = moments({}, log_hazards);
    for (const auto& [time, events, censored] : departures) {
      const MatrixXd failing = moments(events, log_hazards);
      at_risk += failing + moments(censored, log_hazards);
      for (size_t k = 0; k < events.size(); ++k) {
        const double gone =
            ties == TiedTimes::efron ? static_cast<double>(k) / static_cast<double>(events.size()) : 0;
        const MatrixXd left = at_risk - gone * failing;
        const VectorXd centre = left.col(0).tail(size) / left(0, 0);
        sum.log_value += log_hazards[events[k]] - std::log(left(0, 0));
        sum.score += subjects.col(events[k]).tail(size) - centre;
        sum.information +=
            left.bottomRightCorner(size, size) / left(0, 0) - centre.lazyProduct(centre.transpose());
      }
    }
    return sum;
  }

  // Moves by as much of the step as does not lower the likelihood by more than its rounding.
  bool climb(VectorXd step, VectorXd& coefficients, PartialLikelihood& current) const {
    for (int halving = 0; halving < 30; ++halving, step /= 2) {
      PartialLikelihood next = at(coefficients + step);
      if (!std::isfinite(next.log_value) || next.log_value < current.log_value * (1 + 1e-12)) continue;
      coefficients += step;
      current = std::move(next);
      return true;
    }
    return false;
  }
};

}  // namespace

CoxFit fit_cox(const std::vector<Numbers>& predictors, const Survival& survival, TiedTimes ties) {
  const Index size = std::ssize(predictors);
  if (size == 0) return {{}, {}, kMissing, true};
  CoxProblem problem{MatrixXd::Ones(size + 1, std::ssize(survival.times)), departures_backwards(survival),
                     ties};
  Numbers deviations;
  for (const Numbers& predictor : predictors) {
    const double spread = variance(predictor);
    deviations.push_back(spread > 0 ? std::sqrt(spread) : 1);
    problem.subjects.row(std::ssize(deviations)) =
        (Eigen::Map<const Eigen::ArrayXd>(predictor.data(), std::ssize(predictor)) - mean(predictor)) /
        deviations.back();
  }
  // An event brings about one unit of information on a standardised predictor.
  const double negligible =
      1e-10 * static_cast<double>(std::count(survival.events.begin(), survival.events.end(), true));
  VectorXd coefficients = VectorXd::Zero(size);
  PartialLikelihood current = problem.at(coefficients);
  const double null_value = current.log_value;
  CoxFit fit{{}, {}, kMissing, false};
  Eigen::LDLT<MatrixXd> factors(current.information);
  for (int iteration = 0; iteration < 50 && !fit.converged; ++iteration) {
    if (!(factors.vectorD().array() > negligible).all()) break;
    const VectorXd step = factors.solve(current.score);
    if (!problem.climb(step, coefficients, current)) break;
    factors.compute(current.information);
    fit.converged = step.cwiseAbs().maxCoeff() < 1e-7;
    fit.likelihood_ratio_p =
        boost::math::gamma_q(static_cast<double>(size) / 2, std::max(current.log_value - null_value, 0.0));
  }
  for (Index j = 0; j < size; ++j) {
    const double deviation = deviations[static_cast<size_t>(j)];
    const VectorXd covariances = factors.solve(VectorXd(VectorXd::Unit(size, j)));
    fit.coefficients.push_back(coefficients[j] / deviation);
    fit.standard_errors.push_back(fit.converged ? std::sqrt(covariances[j]) / deviation : kMissing);
  }
  return fit;
}

}  // namespace phenoproof
