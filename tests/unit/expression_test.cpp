#include <cmath>

#include "harness/expression/moments.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/scale_check.hpp"
#include "harness/expression/variable_genes.hpp"
#include "harness/numerics/loess.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

using testing::FloatNear;

size_t stored_in(const Matrix& matrix) {
  const std::vector<size_t> stored = column_moments(matrix).stored;
  return std::accumulate(stored.begin(), stored.end(), size_t{0});
}

TEST(Normalise, UsesTheTotalOfAllGenes) {
  const Matrix logged = log_normalised(Matrix(sparse_from({{1, 0, 3}, {0, 0, 0}})), Scale::counts, {1, 0});
  EXPECT_THAT(logged.dense_row(0), Pointwise(FloatNear(1e-6F), {0.0F, std::log(2501.0F)}));
  EXPECT_THAT(logged.dense_row(1), Each(0));
}

TEST(Normalise, NeverLogsTwice) {
  const Matrix matrix(sparse_from({{3, 0}}));
  for (const Scale scale : {Scale::log, Scale::scaled, Scale::features})
    EXPECT_EQ(log_normalised(matrix, scale, {0}).dense_row(0)[0], 3);
  EXPECT_FLOAT_EQ(log_normalised(matrix, Scale::log2, {0}).dense_row(0)[0], std::log(8.0F));
}

TEST(Standardise, MatchesTheDenseFormulaAndStaysSparse) {
  Dense values = random_counts(1500, 4, 0.2);
  values[0][0] = 500;
  const Matrix matrix(sparse_from(values));
  const Matrix scaled = standardised(matrix, learn_scaling(matrix));
  const Dense found = dense_from(scaled);
  for (size_t j = 0; j < 4; ++j) {
    double mean = 0;
    double variance = 0;
    for (const auto& row : values) mean += row[j] / 1500.0;
    for (const auto& row : values) variance += (row[j] - mean) * (row[j] - mean) / 1499;
    for (size_t i = 0; i < 1500; ++i)
      ASSERT_NEAR(found[i][j], std::min(10.0, (values[i][j] - mean) / std::sqrt(variance)), 1e-6);
  }
  EXPECT_EQ(found[0][0], 10);
  EXPECT_EQ(stored_in(scaled), stored_in(matrix));

  const Matrix recovered = with_minima_as_background(Matrix(sparse_from(found)));
  EXPECT_EQ(dense_from(recovered), found);
  EXPECT_EQ(stored_in(recovered), stored_in(matrix));
}

TEST(VariableGenes, AConstantGeneIsNeverChosen) {
  Dense values = random_counts(50, 12, 0.5);
  for (auto& row : values) row[3] = 0.1F;
  const Matrix matrix(sparse_from(values));
  const Indices chosen = most_variable(standardised_variances(matrix, column_moments(matrix)), 100);
  EXPECT_EQ(chosen.size(), 11U);
  EXPECT_THAT(chosen, Not(Contains(3)));
}

TEST(Loess, ReproducesAQuadratic) {
  std::vector<double> x;
  std::vector<double> y;
  for (int i = 0; i < 400; ++i) {
    x.push_back(std::floor(std::sqrt(i * 37 % 400) * 4));
    y.push_back(2 - x.back() + 0.01 * x.back() * x.back());
  }
  EXPECT_THAT(loess(x, y, 0.3), Pointwise(DoubleNear(1e-8), y));
}

ValueProfile profile_of(const Dense& values) { return profile_values(Matrix(sparse_from(values))); }

TEST(ScaleCheck, SeesOnlyWhatIsPlain) {
  EXPECT_EQ(evident_scale(profile_of({{0, 3}, {1, 0}})), Scale::counts);
  EXPECT_EQ(evident_scale(profile_of({{0, 3.2F}, {1.1F, 0}})), Scale::log);
  EXPECT_EQ(evident_scale(profile_of({{0, 812.5F}, {1.1F, 0}})), Scale::linear);
  EXPECT_EQ(evident_scale(profile_of({{-0.7F, 0.7F}, {0.7F, -0.7F}})), Scale::scaled);
  EXPECT_EQ(evident_scale(profile_of({{-12.5F, 3}, {9, -4}})), std::nullopt);
  EXPECT_EQ(evident_scale(profile_of({{0.2F, 0.8F}, {0.5F, 0.5F}})), std::nullopt);
}

TEST(ScaleCheck, RefusesToLogTwiceOrNever) {
  EXPECT_TRUE(contradicts(profile_of({{0, 13.2F}}), Scale::counts));
  EXPECT_TRUE(contradicts(profile_of({{-1.5F, 900}}), Scale::linear));
  EXPECT_TRUE(contradicts(profile_of({{0, 900}}), Scale::log2));
  EXPECT_FALSE(contradicts(profile_of({{0, 912.4F}}), Scale::counts));
  EXPECT_FALSE(contradicts(profile_of({{-3.5F, 14}}), Scale::log2));
}

}  // namespace
}  // namespace phenoproof
