#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/core/random.hpp"
#include "harness/io/h5ad_reader.hpp"
#include "harness/numerics/coordinate_descent.hpp"
#include "harness/numerics/cox.hpp"
#include "harness/numerics/lasso_cox.hpp"
#include "harness/numerics/ordinal_lasso.hpp"
#include "tests/support/gastric.hpp"

namespace phenoproof {
namespace {

// The reference counts from 1, and gives 0 to what is held out.
Indices reference_folds(const std::vector<Record>& rows) {
  Indices folds;
  for (const double fold : numbers_of(rows, "fold"))
    folds.push_back(fold > 0 ? static_cast<uint32_t>(fold) - 1 : kAbsent);
  return folds;
}

double plain_deviation(const Numbers& values) {
  return std::sqrt(variance(values) * (1 - 1 / static_cast<double>(values.size())));
}

// By how much a coefficient misses the lasso's optimality condition, given how fast the loss falls with it.
double optimality_miss(double coefficient, double gradient, double penalty) {
  return coefficient == 0 ? std::abs(gradient) - penalty
                          : std::abs(gradient - std::copysign(penalty, coefficient));
}

TEST(CoordinateDescent, AccelerationFindsTheSameWeights) {
  const Numbers gram{1, 0.99, 0.5, 0.99, 1, 0.5, 0.5, 0.5, 1};
  Numbers gradient{1.096, 1.094, 0.5};
  Numbers same_gradient = gradient;
  Numbers plain(3);
  Numbers accelerated(3);
  descend(gram, gradient, plain, {.l1 = 0.1}, 1e-13);
  GramQuadratic quadratic(gram, same_gradient);
  descend_accelerated(quadratic, accelerated, 0.1, 1e-13);
  EXPECT_THAT(plain, Pointwise(DoubleNear(1e-10), Numbers{0.6, 0.4, 0}));
  EXPECT_THAT(accelerated, Pointwise(DoubleNear(1e-10), Numbers{0.6, 0.4, 0}));
}

TEST(PenaltyChoice, RulesDifferInWhoseErrorCounts) {
  const LossCurve curve{{5, 4, 3, 2, 1}, {9, 3, 2, 1, 1}, {1, 2.5, 0.1, 1.5, 0}};
  EXPECT_EQ(curve.choose(PenaltyRule::minimum), 3);
  EXPECT_EQ(curve.choose(PenaltyRule::one_error), 2);
  EXPECT_EQ(curve.choose(PenaltyRule::own_error), 1);
}

TEST(LassoCox, MatchesGlmnetInTheGastricCohort) {
  REQUIRE_REAL_DATA();
  const GastricCohort cohort("gse62254");
  const auto genes = risk_reference("cox_genes.csv");
  const auto theirs = risk_reference("cox_cv.csv");
  const std::vector<Numbers> predictors = cohort.standardised(genes);
  const LassoCoxOptions screened{
      .predictors = indices_where(genes.size(), [&](size_t j) { return genes[j].at("screened") == "1"; })};
  const LassoCoxPath path = fit_lasso_cox(predictors, cohort.survival, screened);
  const LossCurve curve = cross_validate_lasso_cox(
      predictors, cohort.survival, reference_folds(risk_reference("cox_scores.csv", {{"run", "gse62254"}})),
      path.penalties, screened);
  EXPECT_TRUE(path.converged);
  // glmnet rounds the exponent of its step, 1 / 99, to single precision.
  EXPECT_THAT(path.penalties, Pointwise(DoubleNear(1e-9), numbers_of(theirs, "lambda")));
  // The folds' looser fits; glmnet's own default curve is up to 0.01 away.
  EXPECT_THAT(curve.losses, Pointwise(DoubleNear(5e-4), numbers_of(theirs, "cvm_converged")));
  EXPECT_THAT(curve.errors, Pointwise(DoubleNear(5e-4), numbers_of(theirs, "cvsd_converged")));
  EXPECT_EQ(curve.choose(PenaltyRule::minimum), 16);
  EXPECT_EQ(curve.choose(PenaltyRule::one_error), 0);
  EXPECT_THAT(path.coefficients[0], Each(0));
  EXPECT_THAT(path.coefficients[16], Pointwise(DoubleNear(1e-5), numbers_of(genes, "beta_converged")));
}

// Times are much tied. The first gene sets the hazard, the second repeats it and the third is constant.
struct TiedTumours {
  TiedTumours(size_t patients, size_t count) : genes(count) {
    Random random(hash_of(count));
    for (size_t i = 0; i < patients; ++i) {
      const double shared = random.normal();
      for (Numbers& gene : genes) gene.push_back(100 + shared + random.normal());
      genes[1][i] = genes[0][i];
      genes[2][i] = 0.1;
      survival.times.push_back(std::ceil(-5 * std::log(1 - random.uniform()) / std::exp(genes[0][i] - 100)));
      survival.events.push_back(i % 4 != 3);
    }
  }

  // Breslow's, from the definition.
  Numbers residuals(const Numbers& coefficients) const {
    Numbers hazards(survival.times.size());
    for (size_t j = 0; j < genes.size(); ++j) add_multiple(hazards, coefficients[j], genes[j]);
    const double centre = mean(hazards);
    for (double& hazard : hazards) hazard = std::exp(hazard - centre);
    Numbers left(survival.events.begin(), survival.events.end());
    for (size_t i = 0; i < left.size(); ++i) {
      Numbers at_risk = hazards;
      for (size_t k = 0; k < left.size(); ++k) at_risk[k] *= survival.times[k] >= survival.times[i] ? 1 : 0;
      if (survival.events[i])
        add_multiple(left, -1 / std::accumulate(at_risk.begin(), at_risk.end(), 0.0), at_risk);
    }
    return left;
  }

  std::vector<Numbers> genes;
  Survival survival;
};

TEST(LassoCox, IsOptimalWithMoreGenesThanPatients) {
  const TiedTumours tumours(40, 400);
  const LassoCoxPath path = fit_lasso_cox(tumours.genes, tumours.survival);
  EXPECT_TRUE(path.converged);
  ASSERT_GT(path.penalties.size(), 50);
  EXPECT_NEAR(path.penalties[1] / path.penalties[0], std::pow(0.01, 1.0 / 99), 1e-12);
  for (size_t step = 0; step < path.penalties.size(); step += 3) {
    const Numbers& coefficients = path.coefficients[step];
    const Numbers residuals = tumours.residuals(coefficients);
    EXPECT_EQ(coefficients[2], 0);
    for (size_t j = 0; j < coefficients.size(); ++j) {
      const Numbers& gene = tumours.genes[j];
      EXPECT_LT(optimality_miss(coefficients[j], dot_product(gene, residuals) / 40,
                                path.penalties[step] * plain_deviation(gene)),
                1e-7);
    }
  }
}

TEST(LassoCox, FoldsUseTheirOwnGenesAndSkipThoseWithoutDeaths) {
  const TiedTumours tumours(60, 6);
  Indices folds = all_indices(60);
  for (uint32_t& fold : folds) fold %= 4;
  const std::vector<Indices> allowed{{0}, {4}, {}, {5}};
  const auto curve_on = [&](int threads) {
    set_thread_count(threads);
    return cross_validate_lasso_cox(tumours.genes, tumours.survival, folds, {1, 1e-8},
                                    {.fold_predictors = allowed});
  };
  const auto deviance = [&](const Indices& patients, const Numbers& gene, double slope) {
    double sum = 0;
    for (const uint32_t i : patients) {
      double at_risk = 0;
      double tied = 0;
      for (const uint32_t k : patients) {
        const double later = tumours.survival.times[k] - tumours.survival.times[i];
        at_risk += later >= 0 ? std::exp(slope * (gene[k] - gene[i])) : 0;
        tied += later == 0 && tumours.survival.events[k] ? 1 : 0;
      }
      if (tumours.survival.events[i]) sum += 2 * std::log(at_risk / tied);
    }
    return sum;
  };
  // The last fold has no death and the others 15 each. So small a penalty gives the plain fit.
  Numbers losses;
  for (size_t fold = 0; fold < 3; ++fold) {
    const Indices training = indices_where(60, [&](size_t i) { return folds[i] != fold; });
    const Numbers& gene = tumours.genes[allowed[fold].empty() ? 2 : allowed[fold][0]];
    const double slope =
        fit_cox({pick(gene, training)}, tumours.survival.select(training), TiedTimes::breslow)
            .coefficients[0];
    losses.push_back((deviance(all_indices(60), gene, slope) - deviance(training, gene, slope)) / 15);
  }
  const LossCurve curve = curve_on(1);
  EXPECT_NEAR(curve.losses[1], mean(losses), 1e-6);
  EXPECT_NEAR(curve.errors[1], std::sqrt(variance(losses) / 3), 1e-6);
  EXPECT_EQ(curve_on(3).losses, curve.losses);
  set_thread_count(0);
}

TEST(LassoCox, NothingToFitGivesTheEmptyModel) {
  TiedTumours tumours(8, 4);
  const Survival censored{tumours.survival.times, std::vector(8, false)};
  for (const auto& [survival, allowed] : std::vector<std::pair<Survival, Indices>>{
           {censored, {0, 3}}, {tumours.survival, {2}}, {tumours.survival, {}}}) {
    const LassoCoxPath path = fit_lasso_cox(tumours.genes, survival, {.predictors = allowed});
    EXPECT_THAT(path.coefficients, ElementsAre(Numbers(4)));
    EXPECT_EQ(cross_validate_lasso_cox(tumours.genes, survival, {0, 1, 0, 1, 0, 1, 0, 1}, path.penalties)
                  .choose(PenaltyRule::one_error),
              0);
  }
  tumours.genes[3][0] = kMissing;
  EXPECT_THAT(error_of([&] { fit_lasso_cox(tumours.genes, tumours.survival); }), HasSubstr("Predictor 4"));
}

TEST(OrdinalLasso, MatchesPsupertimeOnAcinarCells) {
  REQUIRE_REAL_DATA();
  const Dataset data = read_h5ad(real_data() / "single-cell/acinar-age/acinar.h5ad");
  const auto cells = risk_reference("psupertime_cells.csv");
  const auto genes = risk_reference("psupertime_beta.csv");
  const auto places = [](const Names& names, const std::vector<Record>& rows, const std::string& field) {
    Names wanted;
    for (const Record& row : rows) wanted.push_back(row.at(field));
    return Column(names).rows_of(Column(wanted));
  };
  const Matrix matrix = Matrix(data.matrix)
                            .select_rows(places(data.cells, cells, "cell"))
                            .select_columns(places(data.genes, genes, "gene"));
  const Numbers ages = distinct(numbers_of(cells, "age"));
  Indices ranks;
  for (const double age : numbers_of(cells, "age"))
    ranks.push_back(static_cast<uint32_t>(std::ranges::find(ages, age) - ages.begin()));
  const OrdinalLassoFit fit = fit_ordinal_lasso(matrix, ranks, reference_folds(cells));
  EXPECT_TRUE(fit.converged);
  EXPECT_EQ(fit.chosen, 22);
  EXPECT_EQ(fit.curve.choose(PenaltyRule::minimum), 23);
  EXPECT_THAT(fit.model.coefficients, Pointwise(DoubleNear(1e-5), numbers_of(genes, "beta_converged")));
  EXPECT_THAT(fit.model.cuts, Pointwise(DoubleNear(1e-5),
                                        numbers_of(risk_reference("psupertime_cuts.csv"), "cut_converged")));
  // A score sums the errors of 136 coefficients.
  EXPECT_THAT(ordinal_scores(fit.model, matrix),
              Pointwise(DoubleNear(1e-4), numbers_of(cells, "score_converged")));
  // The original's fits stop well short of the optimum.
  const Numbers losses = numbers_of(risk_reference("psupertime_cv.csv"), "xentropy");
  for (size_t step = 0; step <= 23; ++step) {
    Numbers by_fold;
    for (size_t fold = 1; fold <= 5; ++fold) by_fold.push_back(losses[41 * fold + step]);
    EXPECT_NEAR(fit.curve.losses[step], mean(by_fold), 0.02) << step;
  }
  const Numbers their_cuts = numbers_of(risk_reference("psupertime_cuts.csv"), "cut");
  for (const Record& cell : cells)
    EXPECT_EQ(ages[likeliest_state(std::stod(cell.at("score")), their_cuts)],
              std::stod(cell.at("predicted")));
}

// Three states that the first gene follows. The second gene is constant and the third is never seen.
struct OrderedCells {
  OrderedCells() {
    Random random(hash_of(3));
    for (uint32_t i = 0; i < values.size(); ++i) {
      ranks.push_back(i % 3);
      folds.push_back(i % 5);
      values[i][0] = static_cast<float>(ranks[i] + random.below(3));
      values[i][1] = 0.1F;
      values[i][2] = 0;
    }
  }
  OrdinalLassoFit fit(const OrdinalLassoOptions& options = {}) const {
    return fit_ordinal_lasso(Matrix(sparse_from(values)), ranks, folds, options);
  }

  Dense values = random_counts(150, 30, 0.2);
  Indices ranks;
  Indices folds;
};

TEST(OrdinalLasso, IsOptimalForTheStackedProblem) {
  const OrderedCells cells;
  const auto [model, curve, chosen, converged] =
      cells.fit({.rule = PenaltyRule::minimum, .stop_early = false});
  EXPECT_TRUE(converged);
  EXPECT_EQ(curve.losses.size(), 41);
  EXPECT_GT(model.coefficients[0], 1);
  const Numbers scores = ordinal_scores(model, Matrix(sparse_from(cells.values)));
  Numbers residuals(scores.size());
  for (size_t cut = 0; cut < 2; ++cut) {
    for (size_t i = 0; i < scores.size(); ++i)
      residuals[i] += (cells.ranks[i] > cut ? 1 : 0) - 1 / (1 + std::exp(model.cuts[cut] - scores[i]));
    EXPECT_NEAR(mean(residuals), 0, 1e-9);
  }
  for (size_t j = 0; j < 30; ++j) {
    Numbers gene;
    for (const auto& cell : cells.values) gene.push_back(cell[j]);
    EXPECT_NEAR(model.deviations[j], std::sqrt(variance(gene)), 1e-12);
    EXPECT_LT(optimality_miss(model.coefficients[j], dot_product(gene, residuals) / 300,
                              curve.penalties[chosen] * 32 / 30 * plain_deviation(gene)),
              1e-7);
  }
}

TEST(OrdinalLasso, ThreadsAndStoppingEarlyChangeNothing) {
  const OrderedCells cells;
  set_thread_count(1);
  const OrdinalLassoFit whole = cells.fit({.stop_early = false});
  set_thread_count(3);
  const OrdinalLassoFit stopped = cells.fit();
  set_thread_count(0);
  ASSERT_LT(stopped.curve.losses.size(), 41);
  EXPECT_EQ(stopped.curve.losses, pick(whole.curve.losses, all_indices(stopped.curve.losses.size())));
  EXPECT_EQ(stopped.model.coefficients, whole.model.coefficients);
}

TEST(OrdinalLasso, CopesWithRareStatesAndPerfectMarkers) {
  OrderedCells cells;
  cells.ranks[0] = 4;
  for (size_t i = 0; i < cells.values.size(); ++i) cells.values[i][0] = static_cast<float>(cells.ranks[i]);
  const OrdinalLassoFit fit = cells.fit({.rule = PenaltyRule::minimum, .stop_early = false});
  EXPECT_TRUE(fit.converged);
  EXPECT_THAT(fit.curve.losses, Each(testing::Lt(3)));
  const Numbers scores = ordinal_scores(fit.model, Matrix(sparse_from(cells.values)));
  for (size_t i = 1; i < scores.size(); ++i)
    EXPECT_EQ(likeliest_state(scores[i], fit.model.cuts), cells.ranks[i]);
}

TEST(OrdinalLasso, RefusesWhatCannotBeFitted) {
  OrderedCells cells;
  const auto error = [&] { return error_of([&] { cells.fit(); }); };
  std::ranges::fill(cells.folds, 1);
  EXPECT_THAT(error(), HasSubstr("two folds"));
  cells.values[0][0] = std::nanf("");
  EXPECT_THAT(error(), HasSubstr("missing or infinite"));
  std::ranges::fill(cells.ranks, 1);
  EXPECT_THAT(error(), HasSubstr("two states"));
}

}  // namespace
}  // namespace phenoproof
