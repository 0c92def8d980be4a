#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

using testing::Gt;
using testing::Lt;

const std::string kSecondCohort =
    "cohorts.second={like: first, simulate: {patients: 10, cells: 600, genes: 150, depth: 300, effect: 3, "
    "cohort: 2}}";

TEST(PencilStudy, FindsThePlantedSignalInHeldOutPatients) {
  const StudyRun run(kSmallStudy,
                     {kSecondCohort, "train=first", "test=second", "cross_validation={folds: 2}"});
  for (const std::string split : {"train", "cv", "test"}) EXPECT_GT(run.value("auc", split), 0.9) << split;
  EXPECT_LT(run.value("wilcoxon_p", "test"), 0.01);
  EXPECT_EQ(run.metric("wilcoxon_p", "cv").at("status"), "not_independent");
  EXPECT_THAT(run.rows("genes.csv", {{"split", "train"}}),
              Contains(Contains(testing::Pair("gene", testing::AnyOf("CCR7", "TCF7", "SELL", "LEF1")))));
}

TEST(PencilStudy, ATestCohortLeavesTheModelUnchanged) {
  const StudyRun alone(kSmallStudy);
  const StudyRun tested(kSmallStudy, {kSecondCohort, "cohorts.second.simulate.genes=110",
                                      "cohorts.second.outcome=none", "train=first", "test=second"});
  EXPECT_TRUE(read_file(alone.out() / "models/pencil.h5") == read_file(tested.out() / "models/pencil.h5"));
  EXPECT_GT(tested.value("genes_missing", "test"), 0);
  EXPECT_EQ(tested.rows("samples.csv", {{"split", "test"}}).size(), 20U);
  EXPECT_THAT(tested.rows("metrics.csv", {{"split", "test"}, {"metric", "auc"}}), IsEmpty());
}

TEST(PencilStudy, GeneOrderChangesTheLabels) {
  const StudyRun run(
      kSmallStudy,
      {"perturbations.gene_order=[name, name_descending, variance_ascending, variance_descending, "
       "mean_ascending, mean_descending, random]"});
  const std::vector<Record> rows = run.rows("overlap.csv", {{"label", "rejected"}});
  ASSERT_EQ(rows.size(), 7U);
  for (const Record& row : rows)
    EXPECT_EQ(row.at("jaccard") == "1", row.at("level") == "variance_descending") << row.at("level");
}

TEST(PencilStudy, AHeavierClassKeepsMoreCells) {
  const StudyRun run(kSmallStudy,
                     {"perturbations.class_weights={light: {NR: 5, R: 1}, heavy: {NR: 1, R: 5}}"});
  const auto kept = [&](const std::string& level) {
    return run.value("cells_kept", "train",
                     {{"output", "R"}, {"perturbation", "class_weights"}, {"level", level}});
  };
  EXPECT_GT(kept("heavy"), kept("light") + 50);
}

TEST(PencilStudy, AnAnnotationIsTheSameAsKeepingItsCellsFromTheStart) {
  const StudyRun perturbed(kSmallStudy, {"cohorts.first.keep={cell_type: CD8 T}",
                                         "perturbations.annotation.loose.keep={annotation_loose: CD8 T}"});
  const StudyRun direct(kSmallStudy, {"cohorts.first.keep={annotation_loose: CD8 T}"});
  EXPECT_EQ(numbers_of(perturbed.rows("cells.csv.gz", {{"level", "loose"}}), "confidence"),
            numbers_of(direct.rows("cells.csv.gz"), "confidence"));
  const Record input = perturbed.rows("overlap.csv", {{"label", "input"}}).at(0);
  EXPECT_EQ(input.at("n_both"), input.at("n_reference"));
  EXPECT_THAT(numbers_of({input}, "jaccard"), ElementsAre(AllOf(Gt(0.7), Lt(1))));
}

TEST(PencilStudy, RejectingEveryCellIsAStatusNotAnAuc) {
  const StudyRun run(kSmallStudy, {"methods.pencil.c=0", "replicates=2"});
  EXPECT_THAT(run.metric("auc", "train"),
              testing::IsSupersetOf(Record{{"value", ""}, {"status", "degenerate"}}));
  EXPECT_EQ(run.value("samples_all_rejected", "train"), 20);
  EXPECT_EQ(run.rows("overlap.csv", {{"perturbation", "seed"}, {"label", "R"}}).at(0).at("jaccard"), "");
  EXPECT_THAT(run.summary(), HasSubstr("degenerate"));
}

TEST(PencilStudy, RegressesOnAContinuousOutcome) {
  const StudyRun run(kSmallStudy, {"cohorts.first.outcome={column: shrinkage, continuous: true}",
                                   "methods.pencil.steps=200", "methods.pencil.c=0.4",
                                   "cross_validation={folds: 2}", "perturbations.class_weights=[equal]"});
  EXPECT_GT(run.value("pearson", "cv"), 0.7);
  EXPECT_GT(run.value("cells_kept", "train", {{"output", "kept"}}), 50);
  EXPECT_THAT(run.summary(), HasSubstr("does not apply to pencil: class_weights"));
}

TEST(PencilStudy, SeveralClassesThatVaryWithinSamplesAreJudgedPerCell) {
  const StudyRun run(kSmallStudy, {"cohorts.first.outcome={column: cell_type, classes: [B, NK, Monocyte]}",
                                   "cross_validation={folds: 2}"});
  EXPECT_GT(run.value("auc", "cv", {{"output", "NK"}}), 0.95);
  EXPECT_EQ(run.metric("accuracy", "cv").at("n"),
            std::to_string(run.rows("cells.csv.gz", {{"split", "cv"}}).size()));
}

}  // namespace
}  // namespace phenoproof
