#pragma once

#include "methods/pencil_stable/design.hpp"

namespace phenoproof::stable {

/// A linear score of a unit's features that estimates its response.
struct Reading {
  Numbers slopes;
  double intercept = 0;
  /// Each training unit's score from a fit without its patient; NaN if it has no cells.
  Numbers held_out;
  /// Of those scores with the response.
  double correlation = 0;

  double of(const float* features) const;
};

/// For each feature, the straight line of its values on the response.
struct Lines {
  Numbers at_zero;
  Numbers slopes;
  Numbers correlations;
  /// Of the feature, and of what the line leaves of it.
  Numbers deviations;
  Numbers residuals;
};

Lines fit_lines(const FloatMatrix& features, const Numbers& response, const Numbers& weights);

/// Adds up the features whose t statistic is over half the largest, each by how far. `features` is units by
/// features. The held-out scores have a deviation of 1.
Reading fit_reading(const FloatMatrix& features, const Numbers& response, const Numbers& weights,
                    const Indices& patients);

/// Weighted, over the pairs with no NaN; and the deviation of `scores`.
std::pair<double, double> correlation_and_deviation(const Numbers& scores, const Numbers& response,
                                                    const Numbers& weights);

}  // namespace phenoproof::stable
