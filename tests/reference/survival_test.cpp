#include <cmath>

#include "harness/numerics/cox.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

using testing::IsNan;

std::vector<bool> exceeding(const Numbers& values, double cut) {
  std::vector<bool> flags;
  for (const double value : values) flags.push_back(value > cut);
  return flags;
}

class SurvivalAgainstR : public testing::Test {
 protected:
  static std::vector<Record> table(const std::string& name, const Record& wanted = {}) {
    return read_records(source_folder() / "tests/reference/survival" / name, wanted);
  }
  static double statistic(const std::string& name) {
    return numbers_of(table("statistics.csv", {{"name", name}})).at(0);
  }
  Numbers column(const std::string& name) const { return numbers_of(subjects, name); }

  std::vector<Record> subjects = table("subjects.csv");
  Survival survival{column("time"), exceeding(column("event"), 0)};
};

TEST_F(SurvivalAgainstR, CurveAndLogRank) {
  std::map<std::string, Numbers> ours;
  for (const SurvivalStep& step : kaplan_meier(survival)) {
    ours["time"].push_back(step.time);
    ours["at_risk"].push_back(static_cast<double>(step.at_risk));
    ours["events"].push_back(static_cast<double>(step.events));
    ours["censored"].push_back(static_cast<double>(step.censored));
    ours["survival"].push_back(step.survival);
  }
  ASSERT_EQ(ours.size(), 5);
  for (const auto& [name, values] : ours)
    EXPECT_THAT(values, Pointwise(DoubleNear(1e-12), numbers_of(table("curve.csv"), name))) << name;
  EXPECT_NEAR(log_rank_p(survival, exceeding(column("treated"), 0)) / statistic("log_rank_p"), 1, 1e-9);
}

TEST_F(SurvivalAgainstR, Concordance) {
  const Numbers sites = column("site");
  EXPECT_NEAR(concordance(survival, column("score")), statistic("concordance"), 1e-12);
  EXPECT_NEAR(concordance(survival, column("score"), column("weight")), statistic("weighted"), 1e-12);
  EXPECT_NEAR(concordance(survival, column("score"), column("weight"), Indices(sites.begin(), sites.end())),
              statistic("weighted_by_site"), 1e-12);
}

TEST_F(SurvivalAgainstR, Cox) {
  for (const TiedTimes ties : {TiedTimes::efron, TiedTimes::breslow}) {
    const auto theirs = table("cox.csv", {{"ties", ties == TiedTimes::efron ? "efron" : "breslow"}});
    const CoxFit fit = fit_cox({column("score"), column("age"), column("treated")}, survival, ties);
    EXPECT_TRUE(fit.converged);
    EXPECT_THAT(fit.coefficients, Pointwise(DoubleNear(1e-9), numbers_of(theirs, "coefficient")));
    EXPECT_THAT(fit.standard_errors, Pointwise(DoubleNear(1e-9), numbers_of(theirs, "error")));
    EXPECT_NEAR(fit.likelihood_ratio_p / numbers_of(theirs, "p").at(0), 1, 1e-9);
  }
}

TEST(Survival, UndefinedStatisticsAreMissing) {
  const Survival failing{{1, 2, 3}, {true, true, true}};
  const Survival censored{{1, 2, 3}, {false, false, false}};
  EXPECT_THAT(kaplan_meier({}), IsEmpty());
  EXPECT_THAT(log_rank_p(failing, {true, true, true}), IsNan());
  EXPECT_THAT(log_rank_p(censored, {true, false, true}), IsNan());
  EXPECT_EQ(concordance(failing, {3, 2, 1}), 1);
  EXPECT_THAT(concordance(censored, {3, 2, 1}), IsNan());
  EXPECT_THAT(concordance(failing, {3, kMissing, 1}), IsNan());
  EXPECT_THAT(concordance(failing, {3, 2, 1}, {3, 0, 0}), IsNan());
  EXPECT_THAT(concordance(failing, {3, 2, 1}, {}, {0, 1, 2}), IsNan());
  EXPECT_FALSE(fit_cox({{1, 3, 2}}, censored).converged);
}

TEST(Survival, CoxSaysWhenThereIsNoEstimate) {
  const Survival survival{{1, 2, 3, 4, 5, 6}, std::vector(6, true)};
  const Numbers mixed{1, 4, 2, 6, 3, 5};
  const Numbers early{1, 1, 1, 0, 0, 0};
  EXPECT_TRUE(fit_cox({mixed}, survival).converged);
  for (const std::vector<Numbers>& predictors : std::vector<std::vector<Numbers>>{
           {early}, {mixed, early}, {{1, 2, 2.001, 4, 50, 60}}, {mixed, mixed}, {Numbers(6, 0.1)}}) {
    const CoxFit fit = fit_cox(predictors, survival);
    EXPECT_FALSE(fit.converged);
    EXPECT_THAT(fit.standard_errors, Each(IsNan()));
  }
  EXPECT_THAT(fit_cox({mixed, mixed}, survival).likelihood_ratio_p, IsNan());
  // The likelihood rises from 1 / 6! to 1 / (3! 3!).
  EXPECT_NEAR(fit_cox({early}, survival).likelihood_ratio_p, two_sided_normal_p(std::sqrt(2 * std::log(20))),
              1e-8);
}

// Follow-up and the score that a row of the recorded table names, for the patients who have both.
std::pair<Survival, Numbers> bulk_follow_up(const Record& row) {
  const bool treated = row.at("cohort") != "TCGA";
  const bool overall = row.at("endpoint") == "OS";
  const Path folder = real_data() / "timep/input";
  const auto clinic = read_records(folder / (treated ? "GSE159067_clinicInfo.csv" : "TCGA_clinicalInfo.csv"));
  const std::string prefix = overall ? "os" : "pfs";
  const std::string suffix = overall ? "" : "2";
  const Numbers times = numbers_of(clinic, treated ? prefix + " (month):ch1" : "time" + suffix);
  const Numbers events = numbers_of(clinic, treated ? prefix + " (event):ch1" : "status" + suffix);
  std::map<std::string, double> score_of;
  for (const Record& mixture : read_records(folder / (treated ? "GSE159067_ICFs_Deconvolution_result.csv"
                                                              : "TCGA_ICFs_Deconvolution_results.csv"))) {
    const double memory = std::stod(mixture.at("B cells memory"));
    const double regulatory = std::stod(mixture.at("T cells regulatory (Tregs)"));
    const double other = row.at("score").ends_with("(B+T)") ? memory : std::stod(mixture.at("Plasma cells"));
    score_of[mixture.at("Mixture")] =
        (row.at("score").starts_with("B/") ? memory : memory - regulatory) / (regulatory + other + 1e-6);
  }
  const Indices known = indices_where(times.size(), [&](size_t i) { return !std::isnan(times[i]); });
  Numbers scores;
  for (const uint32_t i : known) scores.push_back(score_of.at(clinic[i].at("")));
  return {{pick(times, known), exceeding(pick(events, known), 0)}, scores};
}

TEST(Survival, MatchesRInTheBulkCohorts) {
  REQUIRE_REAL_DATA();
  const auto rows = read_records(expected_outputs() / "blood-to-tumour/survival.csv");
  ASSERT_EQ(rows.size(), 24);
  for (const Record& row : rows) {
    const auto [survival, scores] = bulk_follow_up(row);
    const std::vector<bool> high = exceeding(scores, quantile(scores, std::stod(row.at("quantile"))));
    const CoxFit fit = fit_cox({Numbers(high.begin(), high.end())}, survival);
    EXPECT_NEAR(log_rank_p(survival, high), std::stod(row.at("logrank_p")), 1e-6);
    EXPECT_NEAR(std::exp(fit.coefficients[0]), std::stod(row.at("cox_hr_high_vs_low")), 1e-6);
    EXPECT_NEAR(two_sided_normal_p(fit.coefficients[0] / fit.standard_errors[0]),
                std::stod(row.at("cox_wald_p")), 1e-6);
  }
}

}  // namespace
}  // namespace phenoproof
