#include <bit>
#include <cmath>

#include "harness/numerics/bootstrap.hpp"
#include "harness/numerics/correlation.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "harness/numerics/roc.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

TEST(Auc, EqualsTheShareOfPairsWonWithinGroups) {
  Random random(hash_of(1));
  Numbers scores;
  Numbers weights;
  std::vector<bool> positive;
  Indices groups;
  for (int i = 0; i < 200; ++i) {
    positive.push_back(random.below(3) == 0);
    scores.push_back(random.below(8) + (positive.back() ? 2 : 0));
    weights.push_back(random.below(3));
    groups.push_back(random.below(4));
  }
  double wins = 0;
  double pairs = 0;
  for (size_t i = 0; i < 200; ++i) {
    for (size_t j = 0; j < 200; ++j) {
      if (!positive[i] || positive[j] || groups[i] != groups[j]) continue;
      pairs += weights[i] * weights[j];
      wins +=
          weights[i] * weights[j] * ((scores[i] > scores[j] ? 0.5 : 0) + (scores[i] >= scores[j] ? 0.5 : 0));
    }
  }
  EXPECT_DOUBLE_EQ(RankedScores(scores, positive, groups).auc(weights), wins / pairs);
}

TEST(Auc, DirectionIsFixed) { EXPECT_EQ(RankedScores({1, 2, 3, 4}, {true, true, false, false}).auc(), 0); }

TEST(Auc, IsUndefinedWithoutAPair) {
  EXPECT_TRUE(std::isnan(RankedScores({1, 2}, {true, false}, {0, 1}).auc()));
}

TEST(Auc, CountsPairsPastThirtyTwoBits) {
  Numbers scores(150'000);
  std::ranges::iota(scores, 0);
  std::vector<bool> positive(75'000, false);
  positive.resize(150'000, true);
  EXPECT_EQ(RankedScores(scores, positive).auc(), 1);
}

TEST(RankSum, ExactTestEqualsEnumeration) {
  // The first group has ranks 1, 2, 4 and 7 of 10.
  int as_extreme = 0;
  for (unsigned members = 0; members < 1024; ++members) {
    int sum = 0;
    for (int rank = 1; rank <= 10; ++rank) sum += ((members >> (rank - 1)) & 1U) != 0 ? rank : 0;
    as_extreme += std::popcount(members) == 4 && std::abs(sum - 22) >= 8 ? 1 : 0;
  }
  EXPECT_DOUBLE_EQ(rank_sum_p({1, 2, 4, 7}, {3, 5, 6, 8, 9, 10}), as_extreme / 210.0);
}

TEST(RankSum, AllEqualGivesOne) { EXPECT_EQ(rank_sum_p({0, 0}, {0, 0, 0}), 1); }

TEST(MoodMedian, LeavesOutMissingValues) {
  EXPECT_EQ(mood_median_p({1, 2, kMissing, 3}, {4, 5, 6}), mood_median_p({1, 2, 3}, {4, 5, 6}));
  EXPECT_EQ(mood_median_p({1, 1}, {1, 1, 0}), 1);
  EXPECT_TRUE(std::isnan(mood_median_p({kMissing}, {1, 2})));
}

TEST(Correlation, WithinGroupsIgnoresTheirMeans) {
  const Numbers x{1, 2, 3, 11, 12, 13};
  const Numbers y{3, 2, 1, 23, 22, 21};
  EXPECT_GT(pearson(x, y), 0.9);
  EXPECT_DOUBLE_EQ(pearson(x, y, {0, 0, 0, 1, 1, 1}), -1);
  EXPECT_TRUE(std::isnan(pearson({0.1, 0.1, 0.1}, {1, 2, 3})));
}

TEST(Intervals, WilsonMatchesItsClosedForm) {
  const double z = kNormalQuantile975;
  const double centre = (0.8 + z * z / 40) / (1 + z * z / 20);
  const double margin = z * std::sqrt(0.8 * 0.2 / 20 + z * z / 1600) / (1 + z * z / 20);
  const Interval interval = proportion_interval(0.8, 40, 2);
  EXPECT_NEAR(interval.low, centre - margin, 1e-12);
  EXPECT_NEAR(interval.high, centre + margin, 1e-12);
}

TEST(Intervals, PerfectResultsAreNotCertain) {
  EXPECT_LT(auc_score_interval(1, 4, 4, 1).low, 0.7);
  EXPECT_EQ(auc_score_interval(1, 4, 4, 1).high, 1);
  EXPECT_LT(correlation_interval(1, 6, 1).low, 0.7);
}

TEST(Bootstrap, DrawsWholeClustersWithinStrata) {
  const Clusters clusters{{0, 0, 1, 2, 3}, {{0, 1}, {2, 3}}};
  const Numbers draws = bootstrap(clusters, 4000, Random(hash_of(1)), [](const Numbers& weights) {
    const bool whole =
        weights[0] == weights[1] && weights[1] + weights[2] == 2 && weights[3] + weights[4] == 2;
    return whole ? weights[0] : -1;
  });
  EXPECT_THAT(distinct(draws), ElementsAre(0, 1, 2));
  EXPECT_NEAR(mean(draws), 1, 0.045);  // four standard errors
}

TEST(WeightedCorrelation, EqualsThatOfTheRepeatedObservations) {
  const Numbers x{3, 1, 1, 4, kMissing, 9, 2, 6};
  const Numbers y{2, 7, 1, 8, 2, 8, 1, 8};
  const Indices groups{0, 0, 0, 1, 1, 1, 0, 2};
  const Numbers weights{2, 1, 3, 1, 5, 2, 0, 0};
  const Indices repeated{0, 0, 1, 2, 2, 2, 3, 5, 5};
  EXPECT_NEAR(WeightedCorrelation(Correlation::pearson, x, y, groups)(weights),
              pearson(pick(x, repeated), pick(y, repeated), pick(groups, repeated)), 1e-14);
  EXPECT_NEAR(WeightedCorrelation(Correlation::spearman, x, y, {})(weights),
              spearman(pick(x, repeated), pick(y, repeated)), 1e-14);
}

}  // namespace
}  // namespace phenoproof
