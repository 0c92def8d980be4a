#include "tests/support/studies.hpp"

// What happens to a result folder after its first run: reruns, interruptions, check and predict.

namespace phenoproof {
namespace {

class AfterARun : public testing::Test {
 protected:
  AfterARun() {
    folder.write("study.yaml", kSmallStudy);
    folder.write("file.yaml", R"(
cohorts:
  first: {path: first.h5ad, sample: sample, patient: patient, outcome: {column: response, positive: R}, keep: {cell_type: [CD8 T, NK]}}
  second: {like: first, path: second.h5ad}
train: first
test: second
methods:
  pencil: {variable_genes: 60, warm_up_steps: 120, steps: 40, c: 0.2}
  pseudobulk_logistic: {}
  composition: {column: state}
  covariate: {column: sex}
replicates: 1
bootstrap: 0
)");
  }

  std::string run(const std::string& command, int status = 0) const {
    const CommandResult result = run_shell(folder, command);
    EXPECT_EQ(result.status, status) << command << '\n' << result.output;
    return result.output;
  }

  void simulate(const std::string& name, const std::string& more) const {
    run(fmt::format("phenoproof simulate --force --out {}.h5ad --cells 500 --genes 120 --depth 200 {}", name,
                    more));
  }

  Scratch folder;
};

TEST_F(AfterARun, OnlyWhatIsNewIsFitted) {
  const std::string study = "phenoproof run study.yaml --out out --set 'cross_validation={folds: 2}' ";
  EXPECT_THAT(run(study), HasSubstr("\n3 fits to run"));
  EXPECT_THAT(run(study + "--set bootstrap=50"), HasSubstr("\n0 fits to run"));
  EXPECT_THAT(run(study + "--set replicates=2"), HasSubstr("\n3 fits to run"));
  EXPECT_THAT(run(study + "--set replicates=2 --set methods.composition={}"), HasSubstr("\n3 fits to run"));
  EXPECT_THAT(run(study + "--set permutations=1"), HasSubstr("\n3 fits to run"));
  EXPECT_THAT(run(study + "--set permutations=1"), HasSubstr("\n0 fits to run"));
  EXPECT_THAT(run(study + "--set methods.pencil.lambda_l1=1e-3"), HasSubstr("\n3 fits to run"));
  EXPECT_THAT(run(study + "--set cohorts.first.outcome.positive=NR"), HasSubstr("\n3 fits to run"));
  EXPECT_THAT(run(study + "--no-cache"), HasSubstr("\n3 fits to run"));
}

TEST_F(AfterARun, AChangedFileIsNeverServedStale) {
  simulate("first", "--patients 8");
  simulate("second", "--patients 8 --cohort 2");
  run("phenoproof run file.yaml --out reused");
  simulate("first", "--patients 8 --effect 3");
  run("phenoproof run file.yaml --out reused && phenoproof run file.yaml --out fresh");
  expect_same_results(folder / "fresh", folder / "reused");
}

TEST_F(AfterARun, AKilledRunResumesToTheSameBytes) {
  const std::string study = "phenoproof run study.yaml --set replicates=12 --out ";
  run(study + "whole");
  run(study +
      "cut & until [ $(ls cut/.phenoproof/steps | wc -l) -ge 4 ] || ! kill -0 $!; do sleep 0.01; done; kill "
      "-9 $!; wait");
  EXPECT_THAT(run(study + "cut"), Not(HasSubstr("\n12 fits to run")));
  expect_same_results(folder / "whole", folder / "cut");
}

TEST_F(AfterARun, AFullDiskKeepsTheOldResultsAndTheNextRunRecovers) {
  const std::string study = "phenoproof run study.yaml --out ";
  run(study + "out && cp -r out before && " + study + "whole --set replicates=2");
  EXPECT_THAT(run("ulimit -f 40; " + study + "out --set replicates=2", 2),
              AllOf(HasSubstr("could not be stored"), HasSubstr("cannot write")));
  expect_same_results(folder / "before", folder / "out");
  run(study + "out --set replicates=2");
  expect_same_results(folder / "whole", folder / "out");
}

TEST_F(AfterARun, TwoRunsMayShareAFolder) {
  const std::string study = "phenoproof run study.yaml --set replicates=3 --out ";
  run(study + "alone");
  run(study + "shared & " + study + "shared && wait $!");
  expect_same_results(folder / "alone", folder / "shared");
}

TEST_F(AfterARun, MissingDataIsReportedButReplacesNoResults) {
  const std::string study =
      "phenoproof run file.yaml --out out --set 'expect={method: pencil, metric: auc, min: 0, source: a "
      "paper}'";
  run(study, 2);
  EXPECT_EQ(read_records(folder / "out/expectations.csv").at(0).at("outcome"), "data missing");
  simulate("first", "--patients 8");
  simulate("second", "--patients 8 --cohort 2");
  run(study + " && rm first.h5ad");
  EXPECT_THAT(run(study, 2), HasSubstr("data missing"));
  EXPECT_EQ(read_records(folder / "out/expectations.csv").at(0).at("outcome"), "reproduced");
}

TEST_F(AfterARun, PredictGivesTheScoresOfATestCohort) {
  simulate("first", "--patients 8");
  simulate("second", "--patients 8 --cohort 2");
  run("phenoproof run file.yaml --out out");
  for (const std::string method : {"pencil", "pseudobulk_logistic", "composition", "covariate"}) {
    run("phenoproof predict out second.h5ad --out new --method " + method);
    const std::vector<double> expected = numbers_of(
        read_records(folder / "out/samples.csv", {{"method", method}, {"split", "test"}}), "score");
    ASSERT_EQ(expected.size(), 16U);
    EXPECT_EQ(numbers_of(read_records(folder / "new/samples.csv"), "score"), expected) << method;
  }
  EXPECT_THAT(run("phenoproof predict out second.h5ad", 2), HasSubstr("--method must name one of"));
  EXPECT_THAT(run("phenoproof predict out second.h5ad --method pencil --out out", 2),
              HasSubstr("holds a study's results"));
}

TEST_F(AfterARun, TwoPatientsAreNotCentredOnThemselves) {
  simulate("first", "--patients 8");
  run("phenoproof run file.yaml --out out --set test=none");
  run("phenoproof predict out first.h5ad --method pseudobulk_logistic --out new --set 'keep.patient=[C1P003, "
      "C1P004]'");
  EXPECT_EQ(numbers_of(read_records(folder / "new/samples.csv"), "score"),
            pick(numbers_of(read_records(folder / "out/samples.csv",
                                         {{"method", "pseudobulk_logistic"}, {"split", "train"}}),
                            "score"),
                 {4, 5, 6, 7}));
}

class Check : public AfterARun {
 protected:
  Check() { run(study + "baseline"); }
  CommandResult check(const std::string& changes) const {
    run(study + "now " + changes);
    return run_shell(folder, "phenoproof check now --baseline baseline");
  }

  std::string study =
      "phenoproof run study.yaml --set replicates=5 --set methods.pseudobulk_logistic={} --set "
      "'cross_validation={folds: 2}' --out ";
};

TEST_F(Check, SaysWhatMovedOrWentMissing) {
  EXPECT_EQ(check("").status, 0);
  const CommandResult degraded =
      check("--set methods.pencil.warm_up_steps=0 --set methods.pencil.c=0.5 --set methods.pencil.steps=3");
  EXPECT_EQ(degraded.status, 1);
  EXPECT_THAT(degraded.output,
              AllOf(HasSubstr("pencil, first cv: auc"), HasSubstr("overlap with the baseline's cells"),
                    Not(HasSubstr("pseudobulk"))));
  const CommandResult shorter = check("--set cross_validation=none");
  EXPECT_EQ(shorter.status, 1);
  EXPECT_THAT(shorter.output, HasSubstr("missing"));
  EXPECT_THAT(run("sed -i 's/\"format_version\": 1/\"format_version\": 99/' now/provenance.json && "
                  "phenoproof check now --baseline baseline",
                  2),
              HasSubstr("a later phenoproof"));
}

using SlowCheck = Check;

TEST_F(SlowCheck, PassesChangesOfSeed) {
  int passed = 0;
  for (int seed = 1; seed <= 20; ++seed) {
    const CommandResult result = check(fmt::format("--set seed={}", seed));
    passed += result.status == 0 ? 1 : 0;
    if (result.status != 0) std::cout << result.output;
  }
  std::cout << passed << " of 20 passed\n";
  EXPECT_GE(passed, 19);
}

}  // namespace
}  // namespace phenoproof
