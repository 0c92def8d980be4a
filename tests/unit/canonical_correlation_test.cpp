#include "harness/numerics/canonical_correlation.hpp"

#include <cmath>

#include "harness/numerics/correlation.hpp"
#include "harness/numerics/regression.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

// Two columns with correlation r have components of variance 1 + r and 1 - r, along their sum and difference.
TEST(CanonicalCorrelation, ComponentsOfTwoColumnsAreKnown) {
  const Numbers x{1, 2, 3, 4, 9};
  const Numbers y{2, 1, 4, 9, 3};
  const auto components = leading_two_components({x, Numbers(5, 0.1), y});
  EXPECT_NEAR(variance(components[0]), 1 + pearson(x, y), 1e-12);
  EXPECT_NEAR(variance(components[1]), 1 - pearson(x, y), 1e-12);
  EXPECT_NEAR(pearson(components[1], differences(x, y)), 1, 1e-12);
  EXPECT_THAT(leading_two_components({x, x})[1], ElementsAre(0, 0, 0, 0, 0));
}

TEST(CanonicalCorrelation, EqualsRegressionOverEveryArrangement) {
  const std::vector<Numbers> axes{{1, 2, 3, 4, 5, 7}, {2, 1, 5, 3, 3, 9}};
  const auto multiple_r = [&](const Numbers& response) {
    const LinearFit fit = fit_regression(axes, response, {.link = Link::identity});
    return pearson(predict_regression(fit, Link::identity, axes, 6), response);
  };
  const Numbers covariate{0, 0, 0, 1, 1, 1};
  Numbers arranged = covariate;
  Numbers reached;
  do {
    reached.push_back(multiple_r(arranged) > multiple_r(covariate) - 1e-9 ? 1 : 0);
  } while (std::ranges::next_permutation(arranged).found);
  const CanonicalTest test = canonical_correlation({axes[0], axes[1]}, covariate, 20'000, Random(hash_of(1)));
  EXPECT_NEAR(test.correlation, multiple_r(covariate), 1e-10);
  // Over four standard errors.
  EXPECT_NEAR(test.p, mean(reached), 0.01);
}

TEST(CanonicalCorrelation, HandlesMissingAndConstantValues) {
  const Random random(hash_of(1));
  const Numbers x{1, 2, 3, 5, 100};
  const CanonicalTest test = canonical_correlation({x, x}, {2, 1, 4, 4, kMissing}, 0, random);
  EXPECT_NEAR(test.correlation, pearson({1, 2, 3, 5}, {2, 1, 4, 4}), 1e-12);
  EXPECT_EQ(test.p, 1);
  EXPECT_TRUE(std::isnan(canonical_correlation({x, x}, Numbers(5, 0.1), 9, random).p));
  EXPECT_TRUE(std::isnan(canonical_correlation({x, x}, Numbers(5, kMissing), 9, random).p));
  EXPECT_TRUE(std::isnan(canonical_correlation(leading_two_components({Numbers(5, 1)}), x, 9, random).p));
  EXPECT_TRUE(std::isnan(canonical_correlation(leading_two_components({}), x, 9, random).p));
}

}  // namespace
}  // namespace phenoproof
