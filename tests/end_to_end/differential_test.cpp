
#include "harness/numerics/ranks.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

const Names kDifferentialStudy{
    "cohorts.first.simulate={patients: 24, cells: 7200, genes: 200, depth: 600, effect: 2, "
    "expression_effect: 1.5, samples_per_patient: 1, responder_share: 0.5}",
    "cohorts.first.differential={of: state}", "methods={random: {}}"};

TEST(Differential, FindsThePlantedAbundanceAndExpression) {
  const StudyRun run(kSmallStudy, kDifferentialStudy);
  std::map<std::string, double> changes;
  std::map<std::string, size_t> genes;
  for (const Record& row : run.rows("differential.csv.gz")) {
    if (row.at("p_adjusted").empty() || std::stod(row.at("p_adjusted")) > 0.01) continue;
    if (row.at("test") == "abundance") changes[row.at("cell_type")] = std::stod(row.at("value"));
    if (row.at("test") == "expression") ++genes[row.at("cell_type")];
  }
  EXPECT_GT(changes["memory"], 1);
  EXPECT_LT(changes["exhausted"], -1);
  EXPECT_GE(genes["effector"], 5U);
  EXPECT_LE(genes["B"], 1U);
  EXPECT_LT(numbers_of(run.rows("differential.csv.gz", {{"test", "components"}}), "p").at(0), 0.05);
  EXPECT_THAT(run.summary(), HasSubstr("Cell types against the outcome"));
}

TEST(Differential, NeedsOneOutcomeASample) {
  Names overrides = kDifferentialStudy;
  overrides.emplace_back("cohorts.first.outcome={column: cell_type, positive: {matches: NK}}");
  EXPECT_THAT(refusal_of(kSmallStudy, overrides), HasSubstr("one value a sample"));
}

}  // namespace
}  // namespace phenoproof
