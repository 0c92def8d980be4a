
#include "methods/manascore/reactive_cells.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

std::vector<Record> recorded_manascore(const std::string& name, const Record& wanted = {}) {
  return read_records(expected_outputs() / "manascore" / (name + ".csv"), wanted);
}

const std::map<std::string, std::string> kPaperCohorts{
    {"melanoma_test", "melanoma"}, {"p2_MAA", "maa"}, {"MD01-004", "lung4"}, {"MD01-005", "lung5"}};

void expect_recorded_aucs(const StudyRun& run, const std::string& method, const Record& wanted,
                          double tolerance) {
  size_t compared = 0;
  for (const Record& row : recorded_manascore("auc", wanted)) {
    if (!kPaperCohorts.contains(row.at("set"))) continue;
    const std::string& cohort = kPaperCohorts.at(row.at("set"));
    const Record own =
        run.metric("auc", cohort == "melanoma" ? "cv" : "test", {{"method", method}, {"cohort", cohort}});
    EXPECT_NEAR(std::stod(own.at("value")), std::stod(row.at("auc")), tolerance)
        << method << " on " << cohort;
    EXPECT_EQ(own.at("n"), row.at("n"));
    ++compared;
  }
  EXPECT_GT(compared, 0U) << method;
}

std::string manascore_study() { return read_file(source_folder() / "configs/papers/manascore.yaml"); }

TEST(RealManascore, GivesTheAuthorsAucsOnTheirSplit) {
  REQUIRE_REAL_DATA();
  const StudyRun run(manascore_study(),
                     {"replicates=1", "bootstrap=0", "methods.logistic={like: plain, learner: logistic}",
                      "methods.averaged={like: imputed, vote: per_patient}"});
  EXPECT_EQ(run.status(), ExitStatus::done) << run.summary();
  EXPECT_EQ(run.rows("expectations.csv", {{"outcome", "reproduced"}}).size(), 11U);
  expect_recorded_aucs(run, "imputed", {{"model", "manascore"}, {"view", "i"}}, 0.01);
  expect_recorded_aucs(run, "plain", {{"model", "manascore"}, {"view", "ni"}}, 0.01);
  expect_recorded_aucs(run, "averaged", {{"model", "per_patient_models_averaged"}, {"view", "i"}}, 0.01);
  expect_recorded_aucs(run, "logistic", {{"model", "logistic_only"}, {"view", "ni"}}, 0.001);
  expect_recorded_aucs(run, "untrained_sum", {{"model", "raw_CXCL13_plus_ENTPD1_minus_IL7R"}, {"view", "ni"}},
                       1e-6);
  expect_recorded_aucs(run, "patient_identity", {{"model", "patient_prevalence_only"}, {"view", "ni"}}, 1e-6);
  EXPECT_THAT(run.summary(), HasSubstr("splits cells, not patients"));
}

TEST(RealManascore, CutsWhereRDoes) {
  REQUIRE_REAL_DATA();
  size_t compared = 0;
  for (const Record& row : recorded_manascore("density_cutoffs")) {
    // Rounding noise sets R's last trough in this one.
    if (!row.at("group").starts_with("MD01") || (row.at("group") == "MD01-005" && row.at("view") == "i"))
      continue;
    const TroughCutoff found = last_trough(
        numbers_of(recorded_manascore("cell_scores", {{"set", row.at("group")}}), "score_" + row.at("view")));
    EXPECT_NEAR(found.bandwidth, std::stod(row.at("bandwidth")), 1e-8);
    EXPECT_NEAR(found.cutoff, std::stod(row.at("cutoff")), std::stod(row.at("grid_step")) + 1e-8);
    ++compared;
  }
  EXPECT_EQ(compared, 3U);
}

}  // namespace
}  // namespace phenoproof
