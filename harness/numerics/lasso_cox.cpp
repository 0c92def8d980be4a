#include "harness/numerics/lasso_cox.hpp"

#include "harness/core/error.hpp"
#include "harness/numerics/breslow_loss.hpp"

namespace phenoproof {
namespace {

constexpr double kCoxPathTolerance = 1e-7;
constexpr double kCoxFoldTolerance = 1e-3;

void require_finite(const std::vector<Numbers>& predictors) {
  for (size_t j = 0; j < predictors.size(); ++j) {
    if (!std::ranges::all_of(predictors[j], [](double value) { return std::isfinite(value); }))
      throw InputError("Predictor {} of a penalised Cox model has a missing or infinite value.", j + 1);
  }
}

bool has_levelled_off(const Numbers& explained) {
  constexpr size_t kSteps = 4;
  if (explained.size() <= kSteps) return false;
  return explained.back() > 0.99 ||
         explained.back() - explained[explained.size() - 1 - kSteps] < 1e-3 * explained.back();
}

class CoxFold {
 public:
  CoxFold(const std::vector<Numbers>& predictors, Indices chosen, const Survival& survival,
          const Indices& training)
      : loss_(predictors, std::move(chosen), survival, training),
        path_(loss_),
        everyone_(survival, all_indices(survival.times.size())),
        fitted_(static_cast<double>(training.size())) {}

  double added_deviance(double penalty) {
    path_.fit(penalty, kCoxFoldTolerance);
    return everyone_.deviance(loss_.log_hazards()) - 2 * fitted_ * path_.loss();
  }

 private:
  BreslowLoss loss_;
  LassoPath path_;
  RiskSets everyone_;
  double fitted_;
};

}  // namespace

LassoCoxPath fit_lasso_cox(const std::vector<Numbers>& predictors, const Survival& survival,
                           const LassoCoxOptions& options) {
  constexpr size_t kPenalties = 100;
  require_finite(predictors);
  BreslowLoss loss(predictors, options.predictors.value_or(all_indices(predictors.size())), survival,
                   all_indices(survival.times.size()));
  LassoPath path(loss);
  // A smaller gradient is only rounding.
  if (path.emptying_penalty() < 1e-12)
    return {{std::numeric_limits<double>::infinity()}, {Numbers(predictors.size())}};
  const double null_loss = path.loss();
  const double range = survival.times.size() < loss.predictors() ? 1e-2 : 1e-4;
  LassoCoxPath fits;
  Numbers explained;
  for (size_t step = 0; step < kPenalties && !has_levelled_off(explained); ++step) {
    fits.penalties.push_back(path.emptying_penalty() *
                             std::pow(range, static_cast<double>(step) / (kPenalties - 1)));
    if (!path.fit(fits.penalties.back(), kCoxPathTolerance)) fits.converged = false;
    fits.coefficients.push_back(loss.coefficients(path.weights()));
    explained.push_back(1 - path.loss() / null_loss);
  }
  return fits;
}

LossCurve cross_validate_lasso_cox(const std::vector<Numbers>& predictors, const Survival& survival,
                                   const Indices& folds, const Numbers& penalties,
                                   const LassoCoxOptions& options) {
  require_finite(predictors);
  std::vector<std::optional<CoxFold>> fits(count_folds(folds));
  Numbers events;
  for (const Indices& members : group_positions(folds, fits.size()))
    events.push_back(static_cast<double>(survival.select(members).count_events()));
  const auto held_out_loss = [&](size_t fold, double penalty) {
    if (!fits[fold]) {
      fits[fold].emplace(predictors,
                         options.fold_predictors.empty()
                             ? options.predictors.value_or(all_indices(predictors.size()))
                             : options.fold_predictors.at(fold),
                         survival, indices_where(folds.size(), [&](size_t i) { return folds[i] != fold; }));
    }
    return fits[fold]->added_deviance(penalty) / events[fold];
  };
  return trace_loss(penalties, held_out_loss, {.fold_weights = events});
}

}  // namespace phenoproof
