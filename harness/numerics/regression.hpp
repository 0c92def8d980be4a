#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

enum class Link { identity, logit };

struct RegressionOptions {
  Link link = Link::logit;
  /// Adds ridge / 2 times the squared slopes to the summed loss. The intercept is free.
  double ridge = 0;
  /// One an observation; none means all 1.
  Numbers weights = {};
};

struct LinearFit {
  double intercept = 0;
  Numbers slopes;
  /// False if the classes are separated or the predictors collinear, which only a fit without ridge can be.
  bool converged = true;
};

/// Linear or logistic regression by Newton's method. `predictors` holds one vector a predictor. A logistic
/// response may be any probability.
LinearFit fit_regression(const std::vector<Numbers>& predictors, const Numbers& response,
                         const RegressionOptions& options);

/// The fitted values, or probabilities, of `count` observations.
Numbers predict_regression(const LinearFit& fit, Link link, const std::vector<Numbers>& predictors,
                           size_t count);

/// The variance of the first slope of a plain logistic fit. If some cluster has several observations, it is
/// the larger of the model's and the cluster-robust one.
double logistic_slope_variance(const LinearFit& fit, const std::vector<Numbers>& predictors,
                               const Numbers& response, const Indices& clusters);

}  // namespace phenoproof
