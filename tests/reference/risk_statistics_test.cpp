#include <cmath>

#include "harness/numerics/collinearity.hpp"
#include "harness/numerics/cox.hpp"
#include "harness/numerics/cutpoint.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "harness/numerics/regression.hpp"
#include "harness/numerics/roc.hpp"
#include "tests/support/gastric.hpp"

namespace phenoproof {
namespace {

using testing::IsNan;
using testing::NanSensitiveDoubleNear;

void add_adjusted_metrics(const GastricCohort& cohort, const Numbers& scores,
                          std::map<std::string, double>& metrics) {
  std::vector<Numbers> terms{numbers_of(cohort.patients, "age"), {}, {}};
  const std::map<std::string, double> stages{{"I", 1}, {"II", 2}, {"III", 3}, {"IV", 4}};
  for (const Record& patient : cohort.patients) {
    terms[1].push_back(patient.at("sex") == "M" ? 1 : 0);
    terms[2].push_back(stages.at(patient.at("stage")));
  }
  const auto fit_terms = [&](const std::string& name) {
    CoxFit fit = fit_cox(terms, cohort.survival);
    metrics[name] = concordance(
        cohort.survival, predict_regression({0, fit.coefficients}, Link::identity, terms, scores.size()));
    return fit;
  };
  const CoxFit reduced = fit_terms("c_index_without");
  terms.push_back(scores);
  for (double& score : terms.back()) score /= std::sqrt(variance(scores));
  const CoxFit full = fit_terms("c_index_with");
  const Names names{"age", "male", "stage", "score_per_sd"};
  for (size_t j = 0; j < names.size(); ++j) {
    metrics["multi_coef_" + names[j]] = full.coefficients[j];
    metrics["multi_se_" + names[j]] = full.standard_errors[j];
  }
  metrics["lr_chisq"] = 2 * (full.log_likelihood - reduced.log_likelihood);
  EXPECT_NEAR(likelihood_ratio_p(full, reduced) / two_sided_normal_p(std::sqrt(metrics["lr_chisq"])), 1,
              1e-9);
}

std::map<std::string, double> score_metrics(const Survival& survival, const Numbers& scores) {
  std::vector<bool> high;
  for (const double score : scores) high.push_back(score > median(scores));
  const auto group_median = [&](bool side) {
    return median_survival(
        kaplan_meier(survival.select(indices_where(high.size(), [&](size_t i) { return high[i] == side; }))));
  };
  const Cutpoint cutpoint = best_cutpoint(survival, scores, 0, Random(hash_of(1)));
  std::map<std::string, double> metrics{{"logrank_p", log_rank_p(survival, high)},
                                        {"km_median_low", group_median(false)},
                                        {"km_median_high", group_median(true)},
                                        {"c_index_score", concordance(survival, scores)},
                                        {"cutpoint", cutpoint.value},
                                        {"cutpoint_statistic", cutpoint.statistic}};
  for (const double horizon : {12, 36, 60}) {
    std::vector<bool> cases;
    for (const double time : survival.times) cases.push_back(time < horizon);
    metrics[fmt::format("auc_{}", horizon)] =
        RankedScores(scores, cases).auc(horizon_weights(survival, horizon));
  }
  return metrics;
}

TEST(RiskStatistics, MatchRInTheGastricCohorts) {
  REQUIRE_REAL_DATA();
  for (const std::string run : {"gse62254", "gse26901", "gse26901_own_z"}) {
    const GastricCohort cohort(run.substr(0, 8));
    const Numbers scores = numbers_of(risk_reference("cox_scores.csv", {{"run", run}}), "score");
    std::map<std::string, double> metrics = score_metrics(cohort.survival, scores);
    add_adjusted_metrics(cohort, scores, metrics);
    EXPECT_EQ(metrics.size(), 20);
    for (const auto& [name, value] : metrics) {
      const double theirs =
          numbers_of(risk_reference("cox_metrics.csv", {{"run", run}, {"metric", name}})).at(0);
      EXPECT_THAT(value, NanSensitiveDoubleNear(theirs, 1e-9)) << run << " " << name;
    }
  }
}

TEST(RiskStatistics, ScreenMatchesR) {
  REQUIRE_REAL_DATA();
  const GastricCohort cohort("gse62254");
  const auto genes = risk_reference("cox_genes.csv");
  const std::vector<CoxEffect> effects = screen_cox(cohort.standardised(genes), cohort.survival);
  ASSERT_EQ(effects.size(), 66);
  // R stops once the likelihood changes by a billionth, which leaves errors of about 1e-8.
  for (size_t j = 0; j < genes.size(); ++j) {
    EXPECT_NEAR(effects[j].coefficient, std::stod(genes[j].at("uni_coef")), 1e-7);
    EXPECT_NEAR(effects[j].standard_error, std::stod(genes[j].at("uni_se")), 1e-7);
    EXPECT_NEAR(effects[j].p, std::stod(genes[j].at("uni_p")), 1e-7);
  }
}

TEST(RiskStatistics, ScreenAndNestedTestAgreeWithTheFullFit) {
  const Survival survival{{1, 2, 2, 4, 5, 6}, std::vector(6, true)};
  const Numbers mixed{1, 4, 2, 6, 3, 5};
  const std::vector<CoxEffect> effects = screen_cox({mixed, Numbers(6, 0.1), {1, 0, 0, 0, 0, 0}}, survival);
  const CoxFit fit = fit_cox({mixed}, survival);
  EXPECT_NEAR(effects[0].coefficient, fit.coefficients[0], 1e-12);
  EXPECT_NEAR(effects[0].standard_error, fit.standard_errors[0], 1e-12);
  EXPECT_THAT((Numbers{effects[1].p, effects[2].p}), Each(IsNan()));
  EXPECT_NEAR(fit_cox({}, survival).log_likelihood, -std::log(720), 1e-12);
  EXPECT_NEAR(likelihood_ratio_p(fit, fit_cox({}, survival)), fit.likelihood_ratio_p, 1e-12);
  EXPECT_THAT(likelihood_ratio_p(fit, fit), IsNan());
  EXPECT_THAT(likelihood_ratio_p(fit_cox({mixed, mixed}, survival), fit), IsNan());
}

TEST(RiskStatistics, MedianAndWeightsByHand) {
  const auto median_with = [](const std::vector<bool>& events) {
    return median_survival(kaplan_meier({{1, 2, 3, 8}, events}));
  };
  EXPECT_EQ(median_with({true, true, false, true}), 5);
  EXPECT_EQ(median_with({true, true, false, false}), 2);
  EXPECT_EQ(median_with({true, false, true, true}), 3);
  EXPECT_THAT(median_with({true, false, false, false}), IsNan());
  EXPECT_THAT(horizon_weights({{1, 1, 2, 3, 4}, {true, false, true, true, false}}, 3),
              Pointwise(DoubleNear(1e-15), Numbers{1, 0, 4.0 / 3, 0, 1}));
}

TEST(RiskStatistics, VarianceInflation) {
  const Numbers first{1, -1, 1, -1};
  const Numbers second{1, 1, -1, -1};
  const Numbers both{2, 0, 0, -2};
  EXPECT_THAT(variance_inflation({first, both, Numbers(4, 0.1)}),
              ElementsAre(DoubleNear(2, 1e-12), DoubleNear(2, 1e-12), IsNan()));
  EXPECT_THAT(variance_inflation({first}), ElementsAre(DoubleNear(1, 1e-12)));
  EXPECT_THAT(variance_inflation({first, second, both}), Each(std::numeric_limits<double>::infinity()));
}

TEST(RiskStatistics, CutpointPMatchesEveryPermutation) {
  const Survival survival{{1, 2, 2, 4, 5, 6}, {true, true, false, true, false, true}};
  const Random random(hash_of(1));
  const Cutpoint found = best_cutpoint(survival, {5, 3, 2, 4, 1, 2}, 20'000, random);
  Numbers marker{1, 2, 2, 3, 4, 5};
  Numbers as_good;
  do {
    as_good.push_back(best_cutpoint(survival, marker, 0, random).statistic > found.statistic - 1e-9 ? 1 : 0);
  } while (std::ranges::next_permutation(marker).found);
  // Three standard errors of 20,000 draws, at worst.
  EXPECT_NEAR(found.p, mean(as_good), 0.011);
  EXPECT_THAT(best_cutpoint(survival, Numbers(6, 1), 10, random).value, IsNan());
  EXPECT_THAT(best_cutpoint({survival.times, std::vector(6, false)}, marker, 10, random).p, IsNan());
  EXPECT_THAT(best_cutpoint({}, {}, 10, random).p, IsNan());
}

}  // namespace
}  // namespace phenoproof
