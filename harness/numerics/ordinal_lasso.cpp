#include "harness/numerics/ordinal_lasso.hpp"

#include <optional>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/numerics/ordinal_loss.hpp"

namespace phenoproof {
namespace {

constexpr double kOrdinalModelTolerance = 1e-7;
constexpr double kOrdinalFoldTolerance = 1e-2;

// The fit to every cell that has a fold, save those of one.
struct OrdinalPath {
  OrdinalPath(const GeneColumns& genes, const Indices& ranks, const Indices& folds, size_t left_out)
      : loss(genes, ranks, *std::ranges::max_element(ranks) + 1,
             indices_where(folds.size(),
                           [&](size_t i) { return folds[i] != kAbsent && folds[i] != left_out; })),
        path(loss) {}

  bool fit(double penalty, double tolerance) {
    const auto genes = static_cast<double>(loss.predictors());
    return path.fit(penalty * (genes + static_cast<double>(loss.cuts().size())) / genes, tolerance);
  }

  double mean_bits(const Indices& cells, const Indices& ranks) const {
    double bits = 0;
    for (const uint32_t i : cells) {
      const double probability = state_probabilities(loss.scores()[i], loss.cuts())[ranks[i]];
      bits -= std::log2(probability > 0 ? probability : 1e-16);
    }
    return bits / static_cast<double>(cells.size());
  }

  OrdinalLoss loss;
  LassoPath path;
};

LossCurve ordinal_loss_curve(const GeneColumns& genes, const Indices& ranks, const Indices& folds,
                             bool stop_early) {
  const std::vector<Indices> held_out = group_positions(folds, count_folds(folds));
  LossCurveOptions options{.stop_early = stop_early};
  for (const Indices& cells : held_out) options.fold_weights.push_back(cells.empty() ? 0 : 1);
  if (std::ranges::count(options.fold_weights, 1) < 2)
    throw InputError("An ordinal model needs cells in two folds or more.");
  Numbers penalties;
  for (int step = 0; step <= 40; ++step) penalties.push_back(std::pow(10, -step / 10.0));
  std::vector<std::optional<OrdinalPath>> fits(held_out.size());
  const auto held_out_loss = [&](size_t fold, double penalty) {
    if (!fits[fold]) fits[fold].emplace(genes, ranks, folds, fold);
    fits[fold]->fit(penalty, kOrdinalFoldTolerance);
    return fits[fold]->mean_bits(held_out[fold], ranks);
  };
  return trace_loss(penalties, held_out_loss, options);
}

// Restates a fit in genes standardised over all cells.
OrdinalModel ordinal_model(const OrdinalPath& fit, const GeneScales& overall, const Matrix& matrix) {
  const auto cells = static_cast<double>(matrix.rows());
  const GeneScales& fitted = fit.loss.standardisation();
  OrdinalModel model{.cuts = fit.loss.cuts()};
  for (size_t j = 0; j < matrix.columns(); ++j) {
    const double slope = fit.path.weights()[j] * fitted.scales[j];
    model.means.push_back(overall.centres[j] + matrix.background()[j]);
    model.deviations.push_back(overall.scales[j] > 0 ? std::sqrt(cells / (cells - 1)) / overall.scales[j]
                                                     : 0);
    model.coefficients.push_back(slope * model.deviations.back());
    for (double& cut : model.cuts) cut += slope * (fitted.centres[j] - overall.centres[j]);
  }
  return model;
}

}  // namespace

OrdinalLassoFit fit_ordinal_lasso(const Matrix& matrix, const Indices& ranks, const Indices& folds,
                                  const OrdinalLassoOptions& options) {
  if (matrix.columns() == 0) throw InputError("An ordinal model needs at least one gene.");
  if (distinct(ranks).size() < 2 || std::ranges::contains(ranks, kAbsent))
    throw InputError("An ordinal model needs a state for every cell, and two states or more.");
  const GeneColumns genes = columns_of(matrix);
  const GeneScales overall(genes, Numbers(matrix.rows(), 1));
  if (!std::ranges::all_of(overall.centres, [](double centre) { return std::isfinite(centre); }))
    throw InputError("An ordinal model cannot be fitted to missing or infinite values.");
  const LossCurve curve = ordinal_loss_curve(genes, ranks, folds, options.stop_early);
  const size_t chosen = curve.choose(options.rule);
  OrdinalPath fit(genes, ranks, folds, kAbsent);
  for (size_t step = 0; step < chosen; ++step) fit.fit(curve.penalties[step], kOrdinalFoldTolerance);
  const bool converged = fit.fit(curve.penalties[chosen], kOrdinalModelTolerance);
  return {ordinal_model(fit, overall, matrix), curve, chosen, converged};
}

Numbers ordinal_scores(const OrdinalModel& model, const Matrix& matrix) {
  const std::vector<float>& background = matrix.background();
  Numbers slopes(matrix.columns());
  double offset = 0;
  for (size_t j = 0; j < slopes.size(); ++j) {
    if (model.coefficients[j] != 0) slopes[j] = model.coefficients[j] / model.deviations[j];
    offset += slopes[j] * (background[j] - model.means[j]);
  }
  Numbers scores(matrix.rows(), offset);
  parallel_blocks(scores.size(), 512, [&](const Block& block) {
    SparseRow row;
    for (size_t i = block.begin; i < block.end; ++i) {
      matrix.read(i, row);
      for (size_t k = 0; k < row.size(); ++k)
        scores[i] += slopes[row.columns[k]] * (row.values[k] - background[row.columns[k]]);
    }
  });
  return scores;
}

Numbers state_probabilities(double score, const Numbers& cuts) {
  Numbers probabilities(cuts.size() + 1, 1);
  for (size_t k = 0; k < cuts.size(); ++k) {
    probabilities[k + 1] = std::min(probabilities[k], 1 / (1 + std::exp(cuts[k] - score)));
    probabilities[k] -= probabilities[k + 1];
  }
  return probabilities;
}

uint32_t likeliest_state(double score, const Numbers& cuts) {
  const Numbers probabilities = state_probabilities(score, cuts);
  return static_cast<uint32_t>(std::ranges::max_element(probabilities) - probabilities.begin());
}

}  // namespace phenoproof
