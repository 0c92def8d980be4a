
#include "harness/expression/simulator.hpp"
#include "harness/io/h5ad_writer.hpp"
#include "methods/pencil_stable/reading.hpp"
#include "tests/calibration/false_findings.hpp"
#include "tests/support/expression.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

const std::string kStableStudy = R"(cohorts:
  first:
    simulate: {patients: 16, cells: 1200, genes: 200, depth: 400, responder_share: 0.5}
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
    truth: truth
    embedding: none
methods: {pencil_stable: {shuffles: 499}}
cross_validation: none
replicates: 1
bootstrap: 100
)";

TEST(PencilStable, FindsStatesWhoseAbundanceFollowsTheOutcomeInHeldOutPatientsToo) {
  const StudyRun run(kStableStudy, {"cross_validation={folds: 4}"});
  for (const std::string split : {"train", "cv"}) {
    EXPECT_GT(run.value("cell_f1", split), 0.9);
    EXPECT_GT(run.value("auc", split), 0.9);
  }
  EXPECT_THAT(numbers_of(run.rows("genes.csv", {{"split", "train"}, {"gene", "CCR7"}}), "weight"),
              ElementsAre(testing::Gt(1)));
  EXPECT_THAT(numbers_of(run.rows("genes.csv", {{"split", "train"}, {"gene", "LAG3"}}), "weight"),
              ElementsAre(testing::Lt(-1)));
  for (const Record& cell : run.rows("cells.csv.gz"))
    EXPECT_EQ(cell.at("label") == "rejected", *parse_number(cell.at("confidence")) < 0);
}

TEST(PencilStable, FindsAStateWhoseExpressionDoes) {
  const StudyRun run(kStableStudy,
                     {"cohorts.first.simulate.effect=0", "cohorts.first.simulate.expression_effect=0.9",
                      "cross_validation={folds: 4}"});
  EXPECT_GT(run.value("cell_f1", "train"), 0.8);
  EXPECT_GT(run.value("auc", "cv"), 0.9);
}

TEST(PencilStable, OneResponderInSixEmptiesNoClass) {
  const StudyRun run(kStableStudy,
                     {"cohorts.first.simulate.patients=24", "cohorts.first.simulate.responder_share=0.167"});
  EXPECT_GT(run.value("cell_f1", "train"), 0.9);
  EXPECT_GT(run.value("cells_kept", "train", {{"output", "R"}}), 50);
}

TEST(PencilStable, IgnoresTheOrderOfGenesCellsAndClasses) {
  for (const std::string outcome :
       {"{column: response, positive: R}", "{column: cell_type, classes: [B, NK, Monocyte]}"}) {
    const StudyRun run(
        kStableStudy,
        {"cohorts.first.outcome=" + outcome, "cohorts.first.simulate.expression_effect=0.9",
         "perturbations={gene_order: [random], cell_order: [random], class_names: [reversed]}"});
    EXPECT_GT(run.value("kept_fraction", "train"), 0.3);
    EXPECT_EQ(run.rows("verdicts.csv", {{"verdict", "invariant"}}).size(), 12U) << run.summary();
  }
}

TEST(PencilStable, SaysWhenThereIsNoEvidenceAndStillScoresSamples) {
  const StudyRun run(kStableStudy, {"cohorts.first.simulate.effect=0"});
  EXPECT_EQ(run.value("kept_fraction", "train"), 0);
  EXPECT_EQ(run.metric("auc", "train").at("status"), "no_evidence");
  EXPECT_LT(run.value("auc", "train"), 0.8);
  EXPECT_EQ(distinct(numbers_of(run.rows("samples.csv"), "score")).size(), 32U);
  EXPECT_THAT(run.summary(), HasSubstr("There is no evidence that any cell follows the outcome"));
  EXPECT_THAT(StudyRun(kStableStudy, {"cohorts.first.simulate.patients=4"}).summary(),
              HasSubstr("No evidence is possible"));
}

TEST(PencilStable, TakesContinuousOutcomesAndThoseOfSingleCells) {
  const StudyRun continuous(kStableStudy, {"cohorts.first.outcome={column: shrinkage, continuous: true}",
                                           "cross_validation={folds: 2}"});
  EXPECT_GT(continuous.value("cell_f1", "train"), 0.85);
  EXPECT_GT(continuous.value("pearson", "cv"), 0.7);
  const StudyRun types(kStableStudy, {"cohorts.first.outcome={column: cell_type, classes: [B, NK, Monocyte]}",
                                      "cross_validation={folds: 2}"});
  EXPECT_GT(types.value("accuracy", "cv"), 0.97);
}

TEST(PencilStable, ASavedModelPredictsAsTheFittedOneDoes) {
  const Scratch folder;
  folder.write("study.yaml", kStableStudy);
  write_h5ad(
      folder / "new.h5ad",
      simulate_cohort(
          {.cohort = 2, .patients = 8, .cells = 400, .genes = 200, .depth = 400, .expression_effect = 0.9}));
  const std::string run =
      "phenoproof run study.yaml --set cohorts.first.simulate.expression_effect=0.9 --set "
      "'cohorts.new={like: first, path: new.h5ad}' --set train=first --set test=new";
  const CommandResult result =
      run_shell(folder, run + " --threads 1 --out one && " + run +
                            " --threads 5 --out five && phenoproof predict one new.h5ad --out new");
  ASSERT_EQ(result.status, 0) << result.output;
  expect_same_results(folder / "one", folder / "five");
  for (const std::string table : {"samples.csv", "cells.csv.gz"})
    EXPECT_EQ(
        largest_difference(numbers_of(read_records(folder / "new" / table), "score"),
                           numbers_of(read_records(folder / "one" / table, {{"split", "test"}}), "score")),
        0);
}

TEST(PencilStable, AHeldOutReadingNeverDependsOnItsOwnPatientsOutcome) {
  Random random(hash_of(1));
  FloatMatrix features(12, 30);
  for (size_t unit = 0; unit < 12; ++unit)
    std::generate_n(features.row(unit), 30, [&] { return static_cast<float>(random.normal()); });
  const Indices patients{0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  Numbers response{1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1};
  const Numbers before = stable::fit_reading(features, response, Numbers(12, 1.0 / 12), patients).held_out;
  response[0] = response[1] = -1;
  const Numbers after = stable::fit_reading(features, response, Numbers(12, 1.0 / 12), patients).held_out;
  // All the readings share one scale, which does.
  EXPECT_NEAR(before[0] / before[1], after[0] / after[1], 1e-9);
  EXPECT_GT(std::abs(before[2] / before[3] - after[2] / after[3]), 1e-3);
}

TEST(SlowPencilStable, RarelyKeepsACellWhenNothingFollowsTheOutcome) {
  const FalseFindings found = count_false_findings(150, "patients: 16, cells: 600, genes: 120, depth: 300");
  EXPECT_LE(found.share, 0.1);
  EXPECT_LT(found.mean_training_auc, 0.65);
}

TEST(SlowPencilStable, KeepsTheSameRealCellsWhateverTheSeed) {
  REQUIRE_REAL_DATA();
  const StudyRun run(
      read_file(source_folder() / "configs/pencil-stable-perturbed.yaml"),
      {"methods={melanoma: {use: pencil_stable, train: melanoma}, kang: {use: pencil_stable, train: kang}}",
       "perturbations={}", "expect=[]"});
  EXPECT_THAT(numbers_of(run.rows("metrics.csv", {{"metric", "cells_kept"}})),
              AllOf(testing::SizeIs(20), Each(testing::Gt(300))));
  for (const std::string label : {"NR", "R", "ctrl", "stim"})
    EXPECT_THAT(numbers_of(run.rows("overlap.csv", {{"label", label}}), "jaccard"),
                AllOf(testing::SizeIs(4), Each(testing::Ge(0.95))));
}

}  // namespace
}  // namespace phenoproof
