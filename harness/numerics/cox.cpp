#include "harness/numerics/cox.hpp"

#include <Eigen/Cholesky>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <span>

#include "harness/core/parallel.hpp"
#include "harness/numerics/rank_tests.hpp"

namespace phenoproof {
namespace {

using Eigen::Index;

// `Size` is the number of predictors if that is known when compiling, which keeps a screen's sums in
// registers.
template <int Size>
class CoxSearch {
 public:
  CoxSearch(std::span<const Numbers> predictors, const Survival& survival,
            const std::vector<Departures>& departures, TiedTimes ties)
      : departures_(departures),
        ties_(ties),
        subjects_(std::ssize(predictors), std::ssize(survival.times)),
        deviations_(Vector::Ones(size())),
        coefficients_(Vector::Zero(size())) {
    for (Index j = 0; j < size(); ++j) {
      const Numbers& predictor = predictors[static_cast<size_t>(j)];
      const double spread = variance(predictor);
      if (spread > 0) deviations_[j] = std::sqrt(spread);
      subjects_.row(j) =
          (Eigen::Map<const Eigen::ArrayXd>(predictor.data(), std::ssize(predictor)) - mean(predictor)) /
          deviations_[j];
    }
    current_ = at(coefficients_);
    null_value_ = current_.log_value;
    // An event brings about one unit of information on a standardised predictor.
    if (size() > 0) search(1e-10 * static_cast<double>(survival.count_events()));
  }

  bool converged() const { return converged_; }
  double log_likelihood() const { return current_.log_value; }
  /// Over the model without predictors. NaN if no step could be taken.
  double gain() const { return moved_ ? current_.log_value - null_value_ : kMissing; }
  double coefficient(Index j) const { return coefficients_[j] / deviations_[j]; }
  double standard_error(Index j) const {
    if (!converged_) return kMissing;
    const Vector covariances = factors_.solve(Vector(Vector::Unit(size(), j)));
    return std::sqrt(covariances[j]) / deviations_[j];
  }

 private:
  using Vector = Eigen::Matrix<double, Size, 1>;
  using Square = Eigen::Matrix<double, Size, Size>;

  // Sums of a weight times 1, x and x x'.
  struct Moments {
    double total;
    Vector first;
    Square second;
  };

  struct Likelihood {
    double log_value;
    Vector score;
    Square information;
  };

  Index size() const { return subjects_.rows(); }

  // Returns the sum of their log hazards.
  double add(const Indices& members, const Vector& coefficients, Moments& sums) const {
    double log_hazards = 0;
    for (const uint32_t i : members) {
      const auto subject = subjects_.col(i);
      const double log_hazard = subject.dot(coefficients);
      const double hazard = std::exp(log_hazard);
      log_hazards += log_hazard;
      sums.total += hazard;
      sums.first += hazard * subject;
      for (Index j = 0; j < size(); ++j) sums.second.col(j) += hazard * subject[j] * subject;
    }
    return log_hazards;
  }

  Likelihood at(const Vector& coefficients) const {
    Likelihood sum{0, Vector::Zero(size()), Square::Zero(size(), size())};
    const Moments none{0, sum.score, sum.information};
    Moments outliving = none;
    Moments failing = none;
    Vector centre = none.first;
    for (const auto& [time, events, censored] : departures_) {
      add(censored, coefficients, outliving);
      if (events.empty()) continue;
      failing = none;
      sum.log_value += add(events, coefficients, failing);
      for (size_t k = 0; k < events.size(); ++k) {
        const double left =
            ties_ == TiedTimes::efron ? 1 - static_cast<double>(k) / static_cast<double>(events.size()) : 1;
        const double total = outliving.total + left * failing.total;
        centre = (outliving.first + left * failing.first) / total;
        sum.log_value -= std::log(total);
        sum.score += subjects_.col(events[k]) - centre;
        sum.information +=
            (outliving.second + left * failing.second) / total - centre.lazyProduct(centre.transpose());
      }
      outliving.total += failing.total;
      outliving.first += failing.first;
      outliving.second += failing.second;
    }
    return sum;
  }

  // Moves by as much of the step as does not lower the likelihood by more than its rounding.
  bool climb(Vector step) {
    for (int halving = 0; halving < 30; ++halving, step /= 2) {
      Likelihood next = at(coefficients_ + step);
      if (!std::isfinite(next.log_value) || next.log_value < current_.log_value * (1 + 1e-12)) continue;
      coefficients_ += step;
      current_ = std::move(next);
      return true;
    }
    return false;
  }

  void search(double negligible_information) {
    factors_.compute(current_.information);
    for (int iteration = 0; iteration < 50 && !converged_; ++iteration) {
      if (!(factors_.vectorD().array() > negligible_information).all()) break;
      const Vector step = factors_.solve(current_.score);
      if (!climb(step)) break;
      factors_.compute(current_.information);
      moved_ = true;
      converged_ = step.cwiseAbs().maxCoeff() < 1e-7;
    }
  }

  const std::vector<Departures>& departures_;
  TiedTimes ties_;
  /// A column for each, standardised.
  Eigen::Matrix<double, Size, Eigen::Dynamic> subjects_;
  Vector deviations_;
  Vector coefficients_;
  Likelihood current_;
  Eigen::LDLT<Square> factors_;
  double null_value_;
  bool moved_ = false;
  bool converged_ = false;
};

double p_of_gain(double gain, size_t predictors) {
  if (std::isnan(gain)) return kMissing;
  return boost::math::gamma_q(static_cast<double>(predictors) / 2, std::max(gain, 0.0));
}

}  // namespace

CoxFit fit_cox(const std::vector<Numbers>& predictors, const Survival& survival, TiedTimes ties) {
  const std::vector<Departures> departures = departures_backwards(survival);
  const CoxSearch<Eigen::Dynamic> search(predictors, survival, departures, ties);
  CoxFit fit{.likelihood_ratio_p = p_of_gain(search.gain(), predictors.size()),
             .converged = search.converged() || predictors.empty(),
             .log_likelihood = search.log_likelihood()};
  for (Index j = 0; j < std::ssize(predictors); ++j) {
    fit.coefficients.push_back(search.coefficient(j));
    fit.standard_errors.push_back(search.standard_error(j));
  }
  return fit;
}

double likelihood_ratio_p(const CoxFit& full, const CoxFit& reduced) {
  if (std::isnan(full.likelihood_ratio_p) || full.coefficients.size() <= reduced.coefficients.size())
    return kMissing;
  return p_of_gain(full.log_likelihood - reduced.log_likelihood,
                   full.coefficients.size() - reduced.coefficients.size());
}

std::vector<CoxEffect> screen_cox(const std::vector<Numbers>& predictors, const Survival& survival) {
  const std::vector<Departures> departures = departures_backwards(survival);
  std::vector<CoxEffect> effects(predictors.size(), {kMissing, kMissing, kMissing});
  parallel_blocks(predictors.size(), 64, [&](const Block& block) {
    for (size_t j = block.begin; j < block.end; ++j) {
      const CoxSearch<1> search({&predictors[j], 1}, survival, departures, TiedTimes::efron);
      if (!search.converged()) continue;
      const double error = search.standard_error(0);
      effects[j] = {search.coefficient(0), error, two_sided_normal_p(search.coefficient(0) / error)};
    }
  });
  return effects;
}

}  // namespace phenoproof
