#include "harness/expression/rate_model.hpp"

#include <cmath>
#include <optional>

#include "harness/core/parallel.hpp"
#include "harness/numerics/matrix_product.hpp"
#include "harness/numerics/poisson_lasso.hpp"

namespace phenoproof {
namespace {

constexpr uint32_t kRateFolds = 5;
constexpr size_t kScreenedPredictors = 128;
// The penalty falls to a hundredth of the first, unless held-out cells stop gaining.
constexpr size_t kPenaltySteps = 16;
constexpr double kPenaltyRatio = 0.75;
constexpr size_t kStepsWithoutGain = 2;
// A rate of zero could not be overruled by a count.
constexpr double kLowestLogRate = -30;

struct Screened {
  uint32_t predictor;
  double centre;
  double deviation;
  /// The penalty at which it would be the first to enter.
  double score;
};

// The strongest first.
std::vector<Screened> screen_predictors(const RatePredictors& predictors, const Numbers& counts, uint32_t own,
                                        const Indices& cells) {
  const double rate = mean(pick(counts, cells)) / mean(pick(predictors.sizes, cells));
  Numbers weights(counts.size());
  Numbers residuals(counts.size());
  for (const uint32_t i : cells) {
    weights[i] = 1 / static_cast<double>(cells.size());
    residuals[i] = weights[i] * (counts[i] - rate * predictors.sizes[i]);
  }
  std::vector<Screened> screened;
  SparseRow row;
  for (uint32_t j = 0; j < predictors.values.rows(); ++j) {
    predictors.values.read(j, row);
    double centre = 0;
    double square = 0;
    double product = 0;
    for (size_t k = 0; k < row.size(); ++k) {
      centre += weights[row.columns[k]] * row.values[k];
      square += weights[row.columns[k]] * row.values[k] * row.values[k];
      product += residuals[row.columns[k]] * row.values[k];
    }
    const double spread = square - centre * centre;
    if (j != own && spread > 1e-9 * square)
      screened.push_back({j, centre, std::sqrt(spread), std::abs(product) / std::sqrt(spread)});
  }
  std::ranges::stable_sort(screened, std::greater(), &Screened::score);
  screened.resize(std::min(screened.size(), kScreenedPredictors));
  return screened;
}

FloatMatrix screened_design(const RatePredictors& predictors, const std::vector<Screened>& screened) {
  FloatMatrix design(screened.size(), predictors.sizes.size());
  SparseRow row;
  for (size_t j = 0; j < screened.size(); ++j) {
    const Screened& gene = screened[j];
    std::fill_n(design.row(j), design.columns(), static_cast<float>(-gene.centre / gene.deviation));
    predictors.values.read(gene.predictor, row);
    for (size_t k = 0; k < row.size(); ++k)
      design.row(j)[row.columns[k]] = static_cast<float>((row.values[k] - gene.centre) / gene.deviation);
  }
  return design.transposed();
}

// The lasso path of the cells outside one fold.
class RatePath {
 public:
  RatePath(const RatePredictors& predictors, const Numbers& counts, uint32_t own, uint32_t fold)
      : predictors_(predictors),
        fold_(fold),
        cells_(indices_where(counts.size(), [&](size_t i) { return predictors.folds[i] != fold; })),
        screened_(screen_predictors(predictors, counts, own, cells_)),
        lasso_(screened_design(predictors, screened_).select_rows(cells_), pick(counts, cells_),
               pick(predictors.sizes, cells_)) {}

  double first_penalty() const { return screened_.empty() ? 0 : screened_[0].score; }

  RateModel fit(double penalty) {
    const LinearFit& standardised = lasso_.fit(penalty);
    RateModel model{.intercept = standardised.intercept, .highest = lasso_.highest_rate()};
    for (size_t j = 0; j < screened_.size(); ++j) {
      const double slope = standardised.slopes[j] / screened_[j].deviation;
      if (slope != 0) model.slopes.add(screened_[j].predictor, slope);
      model.intercept -= slope * screened_[j].centre;
    }
    return model;
  }

  // Writes the rates of the fold's cells only.
  void predict_held_out(double penalty, Numbers& rates) {
    const RateModel model = fit(penalty);
    Numbers sums(rates.size());
    SparseRow row;
    for (size_t j = 0; j < model.slopes.size(); ++j) {
      predictors_.values.read(model.slopes.columns[j], row);
      for (size_t k = 0; k < row.size(); ++k) sums[row.columns[k]] += model.slopes.values[j] * row.values[k];
    }
    for (size_t i = 0; i < rates.size(); ++i) {
      if (predictors_.folds[i] == fold_) rates[i] = model.rate(sums[i]);
    }
  }

 private:
  const RatePredictors& predictors_;
  uint32_t fold_;
  Indices cells_;
  std::vector<Screened> screened_;
  PoissonLasso lasso_;
};

double poisson_loss(const Numbers& counts, const Numbers& sizes, const Numbers& rates) {
  double loss = 0;
  for (size_t i = 0; i < counts.size(); ++i) loss += sizes[i] * rates[i] - counts[i] * std::log(rates[i]);
  return loss;
}

}  // namespace

RatePredictors::RatePredictors(const Matrix& logs, Numbers cell_sizes, Random random)
    : values(differences_from_background(logs, all_indices(logs.rows())).transposed()),
      sizes(std::move(cell_sizes)),
      folds(random.permutation(sizes.size())) {
  for (uint32_t& fold : folds) fold %= kRateFolds;
}

double RateModel::rate(double sum) const {
  return std::min(std::exp(std::max(intercept + sum, kLowestLogRate)), highest);
}

RateModel learn_rate_model(const RatePredictors& predictors, const Numbers& counts, uint32_t own) {
  const Indices expressing = indices_where(counts.size(), [&](size_t i) { return counts[i] > 0; });
  if (distinct(pick(predictors.folds, expressing)).size() < 2) return {};
  // The last path holds out no cell.
  std::vector<std::optional<RatePath>> paths(kRateFolds + 1);
  parallel_for(paths.size(), [&](size_t fold) { paths[fold].emplace(predictors, counts, own, fold); });
  Numbers rates(counts.size());
  const auto held_out_loss = [&](double penalty) {
    parallel_for(kRateFolds, [&](size_t fold) { paths[fold]->predict_held_out(penalty, rates); });
    return poisson_loss(counts, predictors.sizes, rates);
  };
  double lowest = held_out_loss(std::numeric_limits<double>::max());
  double penalty = paths.back()->first_penalty();
  RateModel best;
  for (size_t step = 1, best_step = 0; step <= std::min(kPenaltySteps, best_step + kStepsWithoutGain);
       ++step) {
    penalty *= kPenaltyRatio;
    const double loss = held_out_loss(penalty);
    if (!(loss < lowest)) continue;
    lowest = loss;
    best_step = step;
    best = paths.back()->fit(penalty);
    best.held_out = rates;
  }
  return best;
}

}  // namespace phenoproof
