#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

class CommandLine : public testing::Test {
 protected:
  CommandLine() { folder.write("study.yaml", kSmallStudy); }
  CommandResult run(const std::string& arguments) const {
    return run_shell(folder, "phenoproof " + arguments);
  }

  Scratch folder;
};

TEST_F(CommandLine, RunWritesTheDocumentedTables) {
  const CommandResult result = run("run study.yaml");
  ASSERT_EQ(result.status, 0) << result.output;
  EXPECT_THAT(result.output, AllOf(HasSubstr("Training and held-out figures"),
                                   HasSubstr("Report: results/small/report.html"), Not(HasSubstr("\r"))));
  const std::string key = "method,perturbation,level,replicate,cohort,split,";
  for (const auto& [table, header] :
       Record{{"metrics.csv", key + "endpoint,output,metric,value,ci_low,ci_high,n,status"},
              {"overlap.csv", key + "label,jaccard,n_reference,n_perturbed,n_both"},
              {"samples.csv", key + "fold,sample,patient,output,score"},
              {"cells.csv.gz", key + "cell,sample,label,score,confidence"}}) {
    EXPECT_THAT(run_shell(folder, "gzip -dcf results/small/" + table).output,
                testing::StartsWith(header + "\n"));
  }
  EXPECT_EQ(read_records(folder / "results/small/cells.csv.gz").size(), 600U);
  EXPECT_EQ(read_records(folder / "results/small/outcomes.csv").size(), 20U);
  EXPECT_THAT(read_file(folder / "results/small/provenance.json"),
              AllOf(HasSubstr("\"format_version\": 1"), HasSubstr("\"learning_rate\": 0.01")));
  EXPECT_TRUE(exists(folder / "results/small/models/pencil.h5"));
}

TEST_F(CommandLine, BadInputExitsWithTwoAndWritesNothing) {
  for (const std::string arguments :
       {"run absent.yaml", "run study.yaml --set sead=1", "run study.yaml --threads 0", "rnu", "",
        "simulate --out a.h5ad --cells x"}) {
    const CommandResult result = run(arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.output, Not(IsEmpty()));
  }
  EXPECT_FALSE(exists(folder / "results"));
}

TEST_F(CommandLine, DryRunPrintsThePlanAndWritesNothing) {
  EXPECT_THAT(run("run study.yaml --dry-run --set replicates=3 --set cross_validation={folds:\\ 4}").output,
              HasSubstr("15 fits to run: roughly"));
  EXPECT_FALSE(exists(folder / "results"));
}

TEST_F(CommandLine, AFolderOfOtherFilesIsLeftAlone) {
  folder.write("mine/metrics.csv", "precious");
  EXPECT_EQ(run("run study.yaml --out mine").status, 2);
  EXPECT_EQ(read_file(folder / "mine/metrics.csv"), "precious");
}

TEST_F(CommandLine, ARerunRemovesOnlyItsOwnStaleFiles) {
  ASSERT_EQ(run("run study.yaml --out out --set methods.other.like=pencil").status, 0);
  folder.write("out/models/notes.txt", "mine");
  EXPECT_TRUE(exists(folder / "out/models/other.h5"));
  ASSERT_EQ(run("run study.yaml --out out").status, 0);
  EXPECT_FALSE(exists(folder / "out/models/other.h5"));
  EXPECT_TRUE(exists(folder / "out/models/notes.txt"));
}

TEST_F(CommandLine, ASimulatedFileGivesTheSameResultsAsSimulatingInTheStudy) {
  const std::string simulate =
      "simulate --out c.h5ad --patients 10 --cells 600 --genes 150 --depth 300 --effect 3 --responder-share "
      "0.5";
  ASSERT_EQ(run(simulate).status, 0);
  EXPECT_THAT(run(simulate).output, HasSubstr("c.h5ad exists"));
  ASSERT_EQ(run("run study.yaml --out inline").status, 0);
  ASSERT_EQ(run("run study.yaml --out file --set 'cohorts.first={path: c.h5ad, sample: sample, patient: "
                "patient, outcome: {column: response, positive: R}}'")
                .status,
            0);
  expect_same_results(folder / "inline", folder / "file", {"summary.md", "report.html"});
}

TEST_F(CommandLine, ListShowsOptionsWithDefaults) {
  EXPECT_THAT(run("list").output,
              AllOf(testing::ContainsRegex("class_weights +balanced"), HasSubstr("Perturbation gene_order")));
}

TEST(Memory, AStudyThatCannotFitIsRefusedWithItsEstimateBeforeAnythingIsWritten) {
  const Scratch folder;
  folder.write("study.yaml", kSmallStudy);
  const CommandResult refused =
      run_shell(folder, "export PHENOPROOF_MEMORY_GB=0.001; phenoproof run study.yaml");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.output,
              testing::ContainsRegex("would need about [0-9]+ MB more memory, but 0 MB is free"));
  EXPECT_FALSE(exists(folder / "results"));
  EXPECT_EQ(
      run_shell(folder, "export PHENOPROOF_MEMORY_GB=0.001; phenoproof run study.yaml --dry-run").status, 0);
}

}  // namespace
}  // namespace phenoproof
