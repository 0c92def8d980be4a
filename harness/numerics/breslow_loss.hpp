#pragma once

#include <optional>

#include "harness/numerics/lasso_path.hpp"
#include "harness/numerics/survival.hpp"

namespace phenoproof {

/// A set at risk has the last one's scatter plus each newcomer's about the running mean (West, 1979). So the
/// information is one sum of squares, in which nothing cancels.
struct CoxInformation {
  struct Newcomer {
    uint32_t subject;
    /// Of the hazard so far.
    double share;
    /// Of its weight in the sum.
    double root;
  };
  std::vector<Newcomer> newcomers;

  /// A vector whose product with another predictor's is the information on the pair.
  Numbers factor(const Numbers& predictor) const;
};

/// Some subjects' sets at risk, for the partial likelihood with Breslow's ties. Vectors cover all subjects.
class RiskSets {
 public:
  RiskSets(const Survival& survival, const Indices& subjects);

  /// Twice the log likelihood by which these log hazards fall short of the saturated model. The other members
  /// speak of the last ones given.
  double deviance(const Numbers& log_hazards);
  /// Observed less expected events, which is the gradient of the log likelihood. Zero for other subjects.
  const Numbers& residuals() const { return residuals_; }
  CoxInformation information() const;

 private:
  /// A time with events.
  struct Set {
    /// So many of `order_` are at risk.
    size_t size;
    double events;
    double hazard = 0;
  };

  /// Latest first.
  Indices order_;
  /// These three follow `order_`.
  Numbers events_;
  Numbers hazards_;
  Numbers expected_;
  std::vector<Set> sets_;
  double saturated_ = 0;
  Numbers residuals_;
};

/// Half the deviance of some subjects, over their number. The chosen predictors are standardised among them
/// with that divisor, without a copy, so the predictors must outlive it.
class BreslowLoss final : public SmoothLoss {
 public:
  BreslowLoss(const std::vector<Numbers>& predictors, Indices chosen, const Survival& survival,
              const Indices& subjects);

  size_t predictors() const override { return chosen_.size(); }
  double move_to(const Numbers& weights) override;
  double gradient(size_t predictor) const override;
  std::unique_ptr<Quadratic> expand(const Indices& chosen, Numbers gradients) override;

  /// Of all subjects, fitted or not.
  const Numbers& log_hazards() const { return log_hazards_; }
  /// Of all predictors, chosen or not, on their own scales.
  Numbers coefficients(const Numbers& weights) const;

 private:
  /// The curvature at some earlier fit, among the predictors that have been asked for since.
  struct Curvature {
    CoxInformation information;
    Numbers log_hazards;
    /// Each predictor's place in the next two, or kAbsent.
    Indices places;
    std::vector<Numbers> factors;
    /// The lower triangle.
    std::vector<Numbers> products;
  };

  void renew_stale_curvature();
  void extend_curvature(size_t predictor);

  const std::vector<Numbers>& predictors_;
  Indices chosen_;
  RiskSets sets_;
  double share_;
  /// One over the standard deviation; zero for a constant.
  Numbers scales_;
  Numbers log_hazards_;
  std::optional<Curvature> curvature_;
  Numbers gram_;
  Numbers gradients_;
};

}  // namespace phenoproof
