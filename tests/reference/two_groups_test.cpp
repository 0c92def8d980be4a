#include "harness/numerics/two_groups.hpp"

#include <cmath>

#include "harness/numerics/four_point_trend.hpp"
#include "harness/numerics/intervals.hpp"
#include "harness/numerics/moderated_t.hpp"
#include "tests/reference/two_groups/fixture.hpp"

namespace phenoproof {
namespace {

TEST(TwoGroups, WelchMatchesR) {
  const Numbers positive = numbers_of(two_groups_table("samples"), "positive");
  const std::vector<Indices> groups = group_positions({positive.begin(), positive.end()}, 2);
  Numbers found;
  for (const Numbers& gene : two_groups_genes())
    found.push_back(welch_p(pick(gene, groups[0]), pick(gene, groups[1])));
  EXPECT_THAT(found, Pointwise(DoubleNear(1e-12), numbers_of(two_groups_table("welch"), "p")));
  EXPECT_TRUE(std::isnan(welch_p({1}, {2, 3})));
  EXPECT_TRUE(std::isnan(welch_p({0.1, 0.1, 0.1}, {2, 2})));
}

TEST(TwoGroups, ExactTestAndIntervalMatchR) {
  const std::vector<Record> tables = two_groups_table("tables");
  ASSERT_EQ(tables.size(), 17);
  for (const Record& table : tables) {
    const auto count = [&](const char* cell) { return std::stoul(table.at(cell)); };
    EXPECT_NEAR(fisher_exact_p(count("a"), count("b"), count("c"), count("d")) / std::stod(table.at("p")), 1,
                1e-11);
    const Interval interval = exact_proportion_interval(count("a"), count("a") + count("b"), 0.9);
    EXPECT_NEAR(interval.low, std::stod(table.at("low")), 1e-12);
    EXPECT_NEAR(interval.high, std::stod(table.at("high")), 1e-12);
  }
  EXPECT_EQ(fisher_exact_p(0, 0, 0, 0), 1);
  EXPECT_TRUE(std::isnan(exact_proportion_interval(0, 0, 0.9).low));
}

TEST(TwoGroups, AucErrorIsHanleyAndMcNeils) {
  const double a = 0.93;
  const double expected =
      (a * (1 - a) + 132 * (a / (2 - a) - a * a) + 38 * (2 * a * a / (1 + a) - a * a)) / (133 * 39);
  EXPECT_NEAR(hanley_mcneil_error(a, 133, 39), std::sqrt(expected), 1e-14);
  // Without a difference it is the rank-sum test's.
  EXPECT_NEAR(hanley_mcneil_error(0.5, 7, 4), std::sqrt((7.0 + 4 + 1) / (12 * 7 * 4)), 1e-14);
}

void expect_limma(const std::string& name, const std::vector<ModeratedT>& found) {
  const std::vector<Record> expected = two_groups_table("moderated", {{"case", name}});
  ASSERT_EQ(expected.size(), 30);
  for (size_t gene = 0; gene < expected.size(); ++gene) {
    EXPECT_NEAR(found[gene].effect, std::stod(expected[gene].at("effect")), 1e-12) << name;
    EXPECT_NEAR(found[gene].t, std::stod(expected[gene].at("t")), 1e-9) << name;
    EXPECT_NEAR(found[gene].p / std::stod(expected[gene].at("p")), 1, 1e-9) << name;
  }
}

TEST(ModeratedT, MatchesLimma) {
  const std::vector<Record> samples = two_groups_table("samples");
  const Numbers patients = numbers_of(samples, "patient");
  std::vector<Numbers> genes = two_groups_genes();
  expect_limma("plain", moderated_t(genes, numbers_of(samples, "positive")));
  expect_limma("blocks", moderated_t(genes, numbers_of(samples, "dose"), {patients.begin(), patients.end()}));
  for (Numbers& gene : genes) {
    const double deviation = std::sqrt(variance(gene));
    for (double& value : gene) value /= deviation;
  }
  expect_limma("equal", moderated_t(genes, numbers_of(samples, "dose")));
}

TEST(ModeratedT, LeavesConstantAndMissingGenesOutOfThePrior) {
  std::vector<Numbers> genes = two_groups_genes();
  genes.resize(100, Numbers(genes[0].size(), 0.1));
  genes.back()[3] = kMissing;
  const std::vector<ModeratedT> found =
      moderated_t(genes, numbers_of(two_groups_table("samples"), "positive"));
  expect_limma("plain", found);
  EXPECT_EQ(found[30].p, 1);
  EXPECT_TRUE(std::isnan(found.back().p));
  EXPECT_EQ(moderated_t({{2, 2, 2}}, {0, 1, 1})[0].p, 1);
}

TEST(ModeratedT, TestsNothingThatTheDesignCannotTell) {
  EXPECT_TRUE(std::isnan(moderated_t({{1, 2, 4, 8}}, {0, 0, 1, 1}, {0, 0, 1, 1})[0].effect));
  const ModeratedT pair = moderated_t({{1, 4}}, {0, 1})[0];
  EXPECT_EQ(pair.effect, 3);
  EXPECT_TRUE(std::isnan(pair.p));
}

TEST(FourPointTrend, CallsOnlyWhatSpearmanAgreesWith) {
  EXPECT_EQ(four_point_trend({1, 2, 3, 4}).call, Trend::rising);
  EXPECT_EQ(four_point_trend({9, 6, 5, 1}).call, Trend::falling);
  EXPECT_EQ(four_point_trend({0.1, 0.1, 0.1, 0.1}).p, 1);
  const FourPointTrend zigzag = four_point_trend({2, 11, 1, 10});
  EXPECT_EQ(zigzag.p, 0);
  EXPECT_EQ(zigzag.call, Trend::none);
}

TEST(FourPointTrend, MatchesMgcv) {
  REQUIRE_REAL_DATA();
  const std::vector<Record> genes = read_records(expected_outputs() / "state-axis-risk/gam_four_points.csv");
  ASSERT_EQ(genes.size(), 200);
  for (const Record& gene : genes) {
    const auto at = [&](const char* column) { return std::stod(gene.at(column)); };
    const FourPointTrend found = four_point_trend({at("y1"), at("y2"), at("y3"), at("y4")});
    EXPECT_NEAR(found.slope, at("slope4"), 1e-8);
    // mgcv's search for the penalty stops with its fitted values up to 0.002 from the optimum.
    EXPECT_NEAR(found.p, at("p4"), 1e-3);
    const Trend direction = at("slope4") > 0 ? Trend::rising : Trend::falling;
    EXPECT_EQ(found.call, at("p4") < 0.05 && at("rho") * at("slope4") > 0 ? direction : Trend::none);
  }
}

}  // namespace
}  // namespace phenoproof
