#include "harness/numerics/poisson_lasso.hpp"

#include "harness/numerics/coordinate_descent.hpp"

namespace phenoproof {
namespace {

constexpr size_t kMostReweightings = 25;
constexpr size_t kMostStepHalvings = 20;
// Newton's method leaves an error of about the square of its last step.
constexpr double kSettledStep = 1e-2;
constexpr double kSettledSweep = 1e-6;

}  // namespace

PoissonLasso::PoissonLasso(FloatMatrix predictors, Numbers counts, Numbers sizes)
    : rows_(std::move(predictors)),
      columns_(rows_.transposed()),
      counts_(std::move(counts)),
      sizes_(std::move(sizes)),
      fit_{.slopes = Numbers(rows_.columns())} {}

double PoissonLasso::move_to(const Numbers& slopes, double penalty) {
  Numbers linear(counts_.size());
  double objective = 0;
  for (size_t j = 0; j < slopes.size(); ++j) {
    if (slopes[j] == 0) continue;
    objective += penalty * std::abs(slopes[j]);
    for (size_t i = 0; i < linear.size(); ++i) linear[i] += slopes[j] * columns_.row(j)[i];
  }
  expected_ = sizes_;
  for (size_t i = 0; i < linear.size(); ++i) expected_[i] *= std::exp(linear[i]);
  const double level = mean(counts_) / mean(expected_);
  for (double& value : expected_) value *= level;
  fit_ = {.intercept = std::log(level), .slopes = slopes};
  // The expected counts add up to the observed ones, so their term is constant.
  for (size_t i = 0; i < linear.size(); ++i)
    objective -= counts_[i] * (fit_.intercept + linear[i]) / static_cast<double>(linear.size());
  return objective;
}

Numbers PoissonLasso::newton_slopes(double penalty) const {
  const size_t count = rows_.columns();
  const auto rows = static_cast<double>(rows_.rows());
  const double total = mean(expected_) * rows;
  Numbers centres(count);
  Numbers gradient(count);
  for (size_t i = 0; i < rows_.rows(); ++i) {
    const double share = expected_[i] / total;
    const double residual = (counts_[i] - expected_[i]) / rows;
    for (size_t j = 0; j < count; ++j) {
      centres[j] += share * rows_.row(i)[j];
      gradient[j] += residual * rows_.row(i)[j];
    }
  }
  // Centring by the weights takes the intercept out. The curvature only guides the step, so floats will do.
  FloatMatrix weighted(rows_.rows(), count);
  for (size_t i = 0; i < rows_.rows(); ++i) {
    const double weight = expected_[i] / rows;
    for (size_t j = 0; j < count; ++j)
      weighted.row(i)[j] = static_cast<float>(weight * (rows_.row(i)[j] - centres[j]));
  }
  FloatMatrix product(count, count);
  multiply_into(columns_, weighted, product);
  Numbers gram;
  for (size_t j = 0; j < count; ++j) gram.insert(gram.end(), product.row(j), product.row(j) + count);
  Numbers slopes = fit_.slopes;
  descend(gram, gradient, slopes, {.l1 = penalty}, kSettledSweep, 1000);
  return slopes;
}

const LinearFit& PoissonLasso::fit(double penalty) {
  double objective = move_to(fit_.slopes, penalty);
  for (size_t round = 0; round < kMostReweightings; ++round) {
    const Numbers start = fit_.slopes;
    Numbers slopes = newton_slopes(penalty);
    double reached = move_to(slopes, penalty);
    for (size_t halving = 0; halving < kMostStepHalvings && !(std::isfinite(reached) && reached <= objective);
         ++halving) {
      for (size_t j = 0; j < slopes.size(); ++j) slopes[j] = (slopes[j] + start[j]) / 2;
      reached = move_to(slopes, penalty);
    }
    objective = reached;
    if (std::ranges::all_of(differences(slopes, start),
                            [](double step) { return std::abs(step) < kSettledStep; }))
      break;
  }
  return fit_;
}

double PoissonLasso::highest_rate() const {
  double highest = 0;
  for (size_t i = 0; i < expected_.size(); ++i) highest = std::max(highest, expected_[i] / sizes_[i]);
  return highest;
}

}  // namespace phenoproof
