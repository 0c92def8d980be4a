#include "harness/expression/imputation.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/data/cohort.hpp"
#include "harness/expression/rate_model.hpp"
#include "harness/numerics/gamma_prior.hpp"
#include "harness/numerics/poisson_lasso.hpp"
#include "tests/support/expression.hpp"

namespace phenoproof {
namespace {

const Random kImputationRandom(hash_of("imputation"));

uint32_t poisson_draw(Random& random, double mean) { return random.negative_binomial(mean, 1e-8); }

// Cells of two patients. Genes follow one of three hidden programmes, and the last two have no counts.
struct KnownRates {
  KnownRates(size_t cells, size_t genes) : rates(genes), counts(cells, std::vector<float>(genes)) {
    Random random(hash_of(cells, genes));
    for (size_t i = 0; i < cells; ++i) {
      const double depth = std::exp(0.4 * random.normal());
      const Numbers programmes{random.normal(), random.normal(), random.normal()};
      Numbers expected(genes);
      for (size_t j = 0; j + 2 < genes; ++j) {
        const double effect = 0.6 * programmes[j % 3] * (j % 2 == 0 ? 1 : -1);
        expected[j] = (0.4 + 0.3 * static_cast<double>(j % 7)) * std::exp(effect + 0.25 * random.normal());
        counts[i][j] = static_cast<float>(poisson_draw(random, depth * expected[j]));
      }
      for (size_t j = 0; j < genes; ++j) rates[j].push_back(expected[j] / mean(expected));
      sizes.push_back(std::accumulate(counts[i].begin(), counts[i].end(), 0.0));
      patients.emplace_back(i % 3 == 0 ? "a" : "b");
    }
    const double library = mean(sizes);
    for (double& size : sizes) size /= library;
    for (Numbers& gene : rates) {
      for (double& rate : gene) rate *= library / static_cast<double>(genes);
    }
  }

  Cells cells() const {
    return cells_of(Dataset{.matrix = sparse_from(counts),
                            .cells = Names(counts.size()),
                            .genes = Names(rates.size()),
                            .metadata = {{"sample", Column(patients)}}});
  }
  Numbers gene(size_t j) const {
    Numbers values;
    for (const auto& cell : counts) values.push_back(cell[j]);
    return values;
  }
  double error(size_t j, const Numbers& estimates) const {
    Numbers squares = differences(estimates, rates[j]);
    for (double& value : squares) value *= value;
    return std::sqrt(mean(squares));
  }
  // Under one prior for all the cells, fitted without bins.
  Numbers plain_posterior(size_t j) const {
    Numbers values = gene(j);
    const double level = mean(values);
    if (level == 0) return values;
    const double shape = fit_gamma_prior(values, sizes, Numbers(values.size(), level)).shape(level);
    for (size_t i = 0; i < values.size(); ++i) values[i] = (values[i] + shape) / (sizes[i] + shape / level);
    return values;
  }

  std::vector<Numbers> rates;
  Dense counts;
  Numbers sizes;
  Names patients;
};

// By cell, then gene.
std::vector<Numbers> naive_quantile_scores(std::vector<Numbers> cells) {
  Numbers quantiles(cells[0].size());
  for (Numbers cell : cells) {
    std::ranges::sort(cell);
    for (size_t k = 0; k < cell.size(); ++k) quantiles[k] += cell[k] / static_cast<double>(cells.size());
  }
  for (Numbers& cell : cells) {
    cell = average_ranks(cell);
    for (double& rank : cell)
      rank =
          (quantiles[static_cast<size_t>(rank) - 1] + quantiles[static_cast<size_t>(std::ceil(rank)) - 1]) /
          2;
    const double centre = mean(cell);
    const double deviation = std::sqrt(variance(cell));
    for (double& value : cell) value = (value - centre) / deviation;
  }
  return cells;
}

std::vector<Numbers> view_of(const Cells& cells, const Indices& columns) {
  return imputed_view(cells.matrix, cells.cohort->patients.select(cells.rows).codes(), columns,
                      kImputationRandom);
}

TEST(PoissonLasso, MeetsTheConditionsOfAMinimum) {
  Random random = kImputationRandom;
  FloatMatrix x(300, 6);
  Numbers counts;
  Numbers sizes;
  for (size_t i = 0; i < 300; ++i) {
    for (size_t j = 0; j < 6; ++j)
      x.row(i)[j] = static_cast<float>(random.normal() + (j > 0 ? x.row(i)[0] : 0));
    sizes.push_back(0.5 + random.uniform());
    counts.push_back(poisson_draw(random, sizes[i] * std::exp(1.5 * x.row(i)[0] - 0.5 * x.row(i)[1])));
  }
  PoissonLasso lasso(x, counts, sizes);
  for (const double penalty : {0.1, 0.5, 0.0}) {
    const LinearFit fit = lasso.fit(penalty);
    Numbers residuals;
    for (size_t i = 0; i < 300; ++i) {
      const double linear = std::inner_product(fit.slopes.begin(), fit.slopes.end(), x.row(i), fit.intercept);
      residuals.push_back(counts[i] - sizes[i] * std::exp(linear));
    }
    EXPECT_NEAR(mean(residuals), 0, 1e-12);
    for (size_t j = 0; j < 6; ++j) {
      const double pull =
          std::inner_product(residuals.begin(), residuals.end(), x.transposed().row(j), 0.0) / 300;
      // The last step is under 0.01, which leaves about its square.
      EXPECT_NEAR(
          pull,
          fit.slopes[j] == 0 ? std::clamp(pull, -penalty, penalty) : std::copysign(penalty, fit.slopes[j]),
          1e-3);
    }
  }
}

TEST(GammaPrior, FindsThePlantedVarianceModel) {
  Random random = kImputationRandom;
  for (const int power : {0, 1, 2}) {
    Numbers counts;
    Numbers sizes;
    Numbers means;
    for (size_t i = 0; i < 5000; ++i) {
      sizes.push_back(2 + 4 * random.uniform());
      means.push_back(0.3 + 3 * random.uniform());
      counts.push_back(random.negative_binomial(sizes[i] * means[i], 0.5 / std::pow(means[i], power)));
    }
    const GammaPrior prior = fit_gamma_prior(counts, sizes, means);
    EXPECT_EQ(prior.power, power);
    EXPECT_NEAR(prior.scale, 2, 0.2);
  }
}

// The lowest held-out loss picks a few by chance for some genes. Screening outside the folds would for most.
TEST(RateModel, MostlyLearnsNothingFromNoise) {
  Random random = kImputationRandom;
  const RatePredictors predictors(Matrix(sparse_from(random_counts(200, 2000, 0.3))), Numbers(200, 1),
                                  random);
  Numbers learned;
  for (size_t gene = 0; gene < 30; ++gene) {
    Numbers counts(200);
    for (double& count : counts) count = poisson_draw(random, 2);
    learned.push_back(learn_rate_model(predictors, counts, kAbsent).held_out.empty() ? 0 : 1);
  }
  EXPECT_LT(mean(learned), 0.5);
}

TEST(Imputation, ComesCloserToTheRatesThanTheCountsOrAPlainPrior) {
  const KnownRates data(1000, 150);
  const Indices columns{8, 0, 3};
  const auto means = saver_means(data.cells().matrix, columns, kImputationRandom);
  for (size_t k = 0; k < columns.size(); ++k) {
    Numbers normalised = data.gene(columns[k]);
    std::ranges::transform(normalised, data.sizes, normalised.begin(), std::divides());
    const double error = data.error(columns[k], means[k]);
    EXPECT_LT(error, 0.5 * data.error(columns[k], normalised));
    EXPECT_LT(error, 0.8 * data.error(columns[k], data.plain_posterior(columns[k])));
  }
}

TEST(Imputation, ViewEqualsANaiveDenseOne) {
  const KnownRates data(240, 60);
  const Indices columns{5, 0, 59};
  const auto means = saver_means(data.cells().matrix, columns, kImputationRandom);
  const auto view = view_of(data.cells(), columns);
  const SizeBins bins(data.sizes);
  const SparseRows by_gene = sparse_from(data.counts).transposed();
  std::vector<Numbers> posteriors(240, Numbers(60));
  for (size_t j = 0; j < 58; ++j) {
    SparseRow counts;
    by_gene.read(j, counts);
    const double level = mean(data.gene(j));
    const double shape = bins.fit_prior(counts, level).scale;
    const Numbers unbinned = data.plain_posterior(j);
    for (size_t i = 0; i < 240; ++i) {
      posteriors[i][j] = (data.counts[i][j] + shape) / (data.sizes[i] + shape / level);
      // The bins move no size by more than a twentieth.
      ASSERT_NEAR(posteriors[i][j] / unbinned[i], 1, 0.05);
    }
  }
  for (size_t k = 0; k < columns.size(); ++k) {
    for (size_t i = 0; i < 240; ++i) posteriors[i][columns[k]] = means[k][i];
  }
  for (const Indices& cells : group_positions(Column(data.patients).codes(), 2)) {
    const auto expected = naive_quantile_scores(pick(posteriors, cells));
    for (size_t i = 0; i < cells.size(); ++i) {
      const Numbers found{view[0][cells[i]], view[1][cells[i]], view[2][cells[i]]};
      ASSERT_THAT(found, Pointwise(DoubleNear(1e-10), pick(expected[i], columns)));
    }
  }
}

TEST(Imputation, IsTheSameOnAnyThreadsBeyondTheCellsItLearnsFrom) {
  const Cells cells = KnownRates(5500, 20).cells();
  set_thread_count(1);
  const auto alone = view_of(cells, {1, 2});
  set_thread_count(3);
  EXPECT_EQ(view_of(cells, {1, 2}), alone);
  set_thread_count(0);
}

TEST(Imputation, CopesWithEmptyCellsAndRareGenesAndRefusesLogs) {
  const Dense few{{0, 0, 0, 0}, {5, 1, 0, 0}, {2, 0, 0, 0}, {1, 0, 0, 3}};
  for (const Dense& counts : {few, Dense{few[0]}, Dense{few[1]}}) {
    for (const Numbers& gene : view_of(cells_of(counts), {0, 1, 2}))
      EXPECT_THAT(gene, Each(DoubleNear(0, 2)));
  }
  EXPECT_THAT(saver_means(cells_of(few).matrix, {2}, kImputationRandom)[0], ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(view_of(cells_of(few).select({}), {0}), ElementsAre(IsEmpty()));
}

}  // namespace
}  // namespace phenoproof
