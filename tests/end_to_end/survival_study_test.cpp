#include <fmt/format.h>

#include "harness/numerics/ranks.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

// Risk falls with the time of death. Every third patient is censored.
class SurvivalStudy : public testing::Test {
 protected:
  std::string study(const std::string& dead = "1", const std::string& alive = "0",
                    const std::string& extra = "") {
    std::string table = "id,risk,noise,time,status\n";
    for (int i = 1; i <= 30; ++i)
      table += fmt::format("P{},{},{},{},{}\n", i, 30 - i, i * 7 % 11, i, i % 3 == 0 ? alive : dead);
    return fmt::format(R"(cohorts:
  all: {{path: {}, features: [risk, noise], values: features, outcome: {{time: time, event: status, horizons: [10.5]}}}}
methods: {{gene_sum: {{up: risk}}}}
replicates: 1
bootstrap: 200
)",
                       folder_.write("table.csv", table + extra).string());
  }

  Scratch folder_;
};

TEST_F(SurvivalStudy, AHighScoreIsAHighRisk) {
  const StudyRun run(study(), {"methods.reversed={use: gene_sum, down: risk}", "permutations=19"});
  const Record own{{"method", "gene_sum"}};
  EXPECT_EQ(run.value("c_index", "train", own), 1);
  EXPECT_EQ(run.value("c_index", "cv", {{"method", "reversed"}}), 0);
  EXPECT_DOUBLE_EQ(run.value("time_auc", "train", own), 1);
  EXPECT_EQ(run.value("permutation_p", "cv", own), 0.05);
  EXPECT_EQ(run.metric("logrank_p", "cv", own).at("status"), "not_independent");
  EXPECT_EQ(numbers_of(run.rows("comparisons.csv", {{"metric", "c_index_difference"}})).at(0), 1);
  EXPECT_EQ(run.rows("survival.csv", {{"method", "gene_sum"}, {"split", "train"}, {"group", "high"}})
                .at(0)
                .at("at_risk"),
            "15");
  EXPECT_EQ(run.rows("outcomes.csv", {{"sample", "P3"}}).at(0).at("label"), "censored");
  std::map<std::string, int> events;
  for (const Record& row : run.rows("samples.csv", {{"method", "gene_sum"}, {"split", "cv"}}))
    events[row.at("fold")] += std::stoi(row.at("sample").substr(1)) % 3 != 0 ? 1 : 0;
  for (const auto& [fold, count] : events) EXPECT_EQ(count, 4) << fold;
}

TEST_F(SurvivalStudy, ReadsEventsAsTablesGiveThemOrAsks) {
  const double expected = StudyRun(study()).value("logrank_p", "train");
  for (const auto& [dead, alive] :
       Record{{"Dead", "Alive"}, {"1:DECEASED", "0:LIVING"}, {"TRUE", "FALSE"}, {"1.0", "0.0"}})
    EXPECT_EQ(StudyRun(study(dead, alive)).value("logrank_p", "train"), expected) << dead;
  // R's survival package takes 2 for an event, and 1 for none.
  EXPECT_THAT(refusal_of(study("2", "1")), HasSubstr("found '2'"));
  EXPECT_EQ(StudyRun(study("2", "1"), {"cohorts.all.outcome.event={column: status, is: 2}"})
                .value("logrank_p", "train"),
            expected);
  EXPECT_THAT(refusal_of(study("1", "0", "late,0,0,-2,1\n")), HasSubstr("'late' has a negative time"));
  EXPECT_THAT(refusal_of(study("0", "0")), HasSubstr("had the event"));
  EXPECT_THAT(refusal_of(study(), {"methods={covariate: {column: status}}"}),
              HasSubstr("which is the outcome"));
  EXPECT_EQ(StudyRun(study("1", "0", "a,0,0,NA,1\nb,0,0,4,NA\n")).metric("c_index", "train").at("n"), "30");
}

TEST_F(SurvivalStudy, AnEmptyModelIsAStatus) {
  const StudyRun run(
      study(), {"methods={lasso_cox: {genes: noise, screen_p: 0.001}, fitted: {use: lasso_cox, folds: 3}}"});
  EXPECT_EQ(run.metric("c_index", "cv", {{"method", "lasso_cox"}}).at("status"), "no_genes_selected");
  EXPECT_GT(run.value("c_index", "cv", {{"method", "fitted"}}), 0.9);
}

TEST_F(SurvivalStudy, MissingValuesAreRefusedUnlessTheCohortSaysWhatToDo) {
  const std::string gaps = study("1", "0", "gap,NA,1,15.5,1\n");
  EXPECT_THAT(refusal_of(gaps), HasSubstr("'missing: mean'"));
  EXPECT_THAT(refusal_of(gaps, {"cohorts.all.missing=keep"}), HasSubstr("cannot take the missing values"));
  const StudyRun run(gaps, {"cohorts.all.missing=mean"});
  EXPECT_NEAR(numbers_of(run.rows("samples.csv", {{"sample", "gap"}}), "score").at(0), 14.5, 1e-5);
}

TEST(Context, IsTheMeanOfEachSetsLogs) {
  const Scratch folder;
  const StudyRun run(fmt::format(
      R"(cohorts:
  bulk: {{path: {}, features: [A, B, C], values: log2, outcome: {{column: y, continuous: true}}, context: {{mcp: {{path: {}, column: gene, by: type}}}}}}
methods: {{gene_sum: {{up: A}}}}
cross_validation: none
)",
      folder.write("x.csv", "id,A,B,C,y\na,1.5,2,9,1\nb,2.5,4,8,2\nc,3.5,8,7,3\nd,4.5,9,1,4\n").string(),
      folder.write("sets.csv", "gene,type\nA,T\nB,T\nZ,T\nC,NK\n").string()));
  EXPECT_THAT(numbers_of(run.rows("context.csv", {{"set", "mcp: T"}}), "score"),
              ElementsAre(1.75, 3.25, 5.75, 6.75));
  EXPECT_NEAR(
      numbers_of(run.rows("associations.csv", {{"against", "mcp: NK"}, {"measure", "spearman"}})).at(0), -1,
      1e-12);
}

}  // namespace
}  // namespace phenoproof
