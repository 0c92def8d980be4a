#include <cmath>

#include "harness/evaluation/verdict_rule.hpp"
#include "harness/numerics/energy_test.hpp"
#include "harness/numerics/regression.hpp"
#include "harness/numerics/roc.hpp"
#include "harness/study/outcome_shuffler.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

std::vector<Numbers> distances_between(const Numbers& values) {
  std::vector<Numbers> distances;
  for (const double a : values) {
    Numbers& line = distances.emplace_back();
    for (const double b : values) line.push_back(std::abs(a - b));
  }
  return distances;
}

std::string verdict_on(const Numbers& values, const VerdictRule& rule = {}) {
  VerdictRow row;
  decide(distances_between(values), rule, row);
  return row.verdict;
}

TEST(EnergyTest, SeparateGroupsGetTheSmallestP) {
  EXPECT_DOUBLE_EQ(energy_test_p(distances_between({1, 2, 3, 4, 5, 21, 22, 23, 24, 25})), 2.0 / 252);
  EXPECT_DOUBLE_EQ(smallest_energy_p(5), 2.0 / 252);
  EXPECT_EQ(energy_test_p(distances_between({1, 2, 3, 1, 2, 3})), 1);
}

TEST(VerdictRule, FollowsItsDefinition) {
  EXPECT_EQ(verdict_on({0.1, 0.5, 0.1, 0.5}), "invariant");
  EXPECT_EQ(verdict_on({0, 0.01, 0.02, 0.03, 0.2, 0.21, 0.22, 0.23}), "sensitive");
  EXPECT_EQ(verdict_on({0, 0.001, 0.002, 0.003, 0.02, 0.021, 0.022, 0.023}), "within_noise")
      << "significant, but under the margin";
  EXPECT_EQ(verdict_on({0, 0.01, 0.02, 0.2, 0.21, 0.22}), "undetermined")
      << "three replicates cannot reach 0.05";
  EXPECT_EQ(verdict_on({0, 0.3, 0.6, 0.9, 0.1, 0.4, 0.7, 0.8}, {.is_overlap = true}), "unstable");
  EXPECT_EQ(verdict_on({0, 0.2}), "undetermined");
  EXPECT_EQ(verdict_on({0, 0.2}, {.uses_seed = false}), "sensitive")
      << "with no seed noise the margin decides";
  EXPECT_EQ(verdict_on({0, 0.02}, {.uses_seed = false}), "within_noise");
  EXPECT_EQ(verdict_on({0, 0, kMissing, 0}), "undetermined");
}

TEST(VerdictRule, SeedNoiseAloneIsSensitiveAtMostOnceInTwenty) {
  Random random(hash_of("seeds"));
  int sensitive = 0;
  for (int study = 0; study < 2000; ++study) {
    Numbers values(10);
    for (double& value : values) value = random.normal();  // far past the margin, so only the test protects
    sensitive += verdict_on(values) == "sensitive" ? 1 : 0;
  }
  std::cout << sensitive << " of 2000\n";
  // The test's exact level is 6/126, or 95 of 2,000, with a standard error of 9.5.
  EXPECT_NEAR(sensitive, 95, 29);
}

TEST(AveragePrecision, TakesTiesAsOneStep) {
  // Recall rises by a third at precision 1, by a third at 2/3 and by a third at 3/5.
  EXPECT_DOUBLE_EQ(
      RankedScores({9, 8, 8, 5, 4}, {true, false, true, false, true}).average_precision(Numbers(5, 1)),
      (1 + 2.0 / 3 + 0.6) / 3);
}

TEST(DeLong, RepeatingAPatientsSampleAddsNoPrecision) {
  Numbers scores{1, 5, 3, 4, 2, 6, 3};
  std::vector<bool> positive{false, true, true, false, false, true, false};
  Indices patients = all_indices(7);
  const double once = delong_variance(RankedScores(scores, positive).influences(), positive, patients);
  append(scores, Numbers(scores));
  append(positive, std::vector(positive));
  append(patients, all_indices(7));
  EXPECT_NEAR(delong_variance(RankedScores(scores, positive).influences(), positive, patients), once, 1e-15);
}

TEST(Regression, TheRidgeFitIsStationaryEvenWithMorePredictorsThanSamples) {
  Random random(hash_of("ridge"));
  for (const size_t count : {3U, 40U}) {
    for (const Link link : {Link::logit, Link::identity}) {
      std::vector<Numbers> predictors(count, Numbers(12));
      for (Numbers& values : predictors) std::ranges::generate(values, [&] { return random.normal(); });
      const Numbers response{0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0};
      const Numbers weights{1, 2, 1, 1, 2, 1, 2, 1, 1, 1, 2, 1};
      const LinearFit fit = fit_regression(predictors, response, {link, 0.5, weights});
      Numbers residuals = differences(response, predict_regression(fit, link, predictors, 12));
      for (size_t i = 0; i < 12; ++i) residuals[i] *= weights[i];
      EXPECT_NEAR(mean(residuals), 0, 1e-9);
      for (size_t j = 0; j < count; ++j) {
        EXPECT_NEAR(std::inner_product(residuals.begin(), residuals.end(), predictors[j].begin(), 0.0),
                    0.5 * fit.slopes[j], 1e-9);
      }
    }
  }
}

TEST(Regression, SeparationIsReported) {
  EXPECT_FALSE(fit_regression({{1, 2, 3, 4}}, {0, 0, 1, 1}, {}).converged);
}

TEST(OutcomeShuffler, SwapsOnlyPatientsWithEquallyManySamples) {
  // Patients a to c have one sample; d and e have two, d's of both classes. Sample s1 has two cells.
  const auto cohort = std::make_shared<Cohort>(
      Cohort{.cells = Names(8),
             .samples = Column(Names{"s1", "s1", "s2", "s3", "s4", "s5", "s6", "s7"}),
             .patients = Column(Names{"a", "a", "b", "c", "d", "d", "e", "e"})});
  const OutcomeShuffler shuffler(
      {.cells = {cohort, all_indices(8)}, .outcomes = Outcomes{{}, {1, 1, 0, 0, 0, 1, 1, 1}}});
  std::vector<Numbers> seen;
  for (int draw = 0; draw < 300; ++draw) {
    const Numbers& values = seen.emplace_back(shuffler.shuffled(Random(hash_of(draw))));
    EXPECT_EQ(values[0], values[1]);
    EXPECT_EQ(values[1] + values[2] + values[3], 1);
    EXPECT_EQ(values[4] + values[5] + values[6] + values[7], 3);
  }
  EXPECT_EQ(distinct(seen).size(), 12U);
  EXPECT_EQ(shuffler.arrangements(), 12);
}

}  // namespace
}  // namespace phenoproof
