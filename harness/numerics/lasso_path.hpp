#pragma once

#include <memory>

#include "harness/numerics/coordinate_descent.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// A convex loss of the weights of standardised predictors, with anything unpenalised already minimised out.
class SmoothLoss {
 public:
  virtual ~SmoothLoss() = default;

  virtual size_t predictors() const = 0;
  /// Returns the loss there.
  virtual double move_to(const Numbers& weights) = 0;
  /// How fast the loss falls as one weight grows. Zero for a constant predictor.
  virtual double gradient(size_t predictor) const = 0;
  /// The loss to second order in some predictors, given their gradients. It lasts until the next call of the
  /// loss.
  virtual std::unique_ptr<Quadratic> expand(const Indices& chosen, Numbers gradients) = 0;
};

/// Minimises a loss plus a penalty times the weights' absolute sum, for one falling penalty after another. It
/// takes proximal Newton steps among the predictors that the strong rule keeps (Tibshirani et al., 2012), and
/// then checks the others.
class LassoPath {
 public:
  /// The loss must outlive it, and is left at the last fit.
  explicit LassoPath(SmoothLoss& loss);

  /// The least penalty that leaves every weight zero.
  double emptying_penalty() const { return emptying_penalty_; }
  /// Until no optimality condition is missed by `tolerance` times the penalty. False if that was not reached.
  bool fit(double penalty, double tolerance);
  const Numbers& weights() const { return weights_; }
  double loss() const { return value_; }

 private:
  void predict_weights(double penalty);
  /// Moves there if that does not raise the objective.
  bool try_weights(const Numbers& weights, double penalty);
  /// Renews their gradients, and returns the largest miss of an optimality condition.
  double check(const Indices& predictors, double penalty);
  bool newton_step(const Indices& candidates, double penalty, double tolerance);

  SmoothLoss& loss_;
  Numbers weights_;
  Numbers gradients_;
  double value_;
  double emptying_penalty_;
  /// Of the last fit.
  double penalty_;
  /// Of the fit before it.
  Numbers earlier_weights_;
  double earlier_penalty_ = 0;
};

}  // namespace phenoproof
