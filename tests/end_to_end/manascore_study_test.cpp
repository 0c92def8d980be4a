
#include "harness/expression/simulator.hpp"
#include "harness/io/h5ad_writer.hpp"
#include "harness/numerics/ranks.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

// Four patients of 40 cells. The last 10 of each are reactive, and have much CXCL13.
class ManascoreStudy : public testing::Test {
 protected:
  ManascoreStudy() {
    std::string cells = "cell,CXCL13,ENTPD1,IL7R,patient,reactive,cdr3,part\n";
    std::string contigs = "barcode,chain,cdr3,productive,umis\n";
    std::string view;
    for (int i = 0; i < 160; ++i) {
      const int patient = i / 40;
      const bool reactive = i % 40 >= 30;
      // Of a patient's three clones, the second has three reactive cells and the third has seven.
      const std::string clone = i % 40 == 0 ? "CASSPUBLIC"
                                            : fmt::format("CASS{}{}", patient,
                                                          i % 40 < 25                  ? "A"
                                                          : i % 40 < 28 || i % 40 > 32 ? "C"
                                                                                       : "B");
      cells +=
          fmt::format("c{},{},{},{},p{},{},{},{}\n", i, (reactive ? 4 : 0) + 0.01 * (i % 7), 0.1 * (i % 3),
                      0.1 * (i % 5), patient, reactive ? "yes" : "no", clone, i % 2 == 0 ? "test" : "train");
      contigs +=
          fmt::format("c{0},TRA,CAV,true,9\nc{0},TRB,CASSWEAK,true,1\nc{0},TRB,{1},True,5\n", i, clone);
      view.insert(0, fmt::format("c{},0.5,{},0.5\n", i, reactive ? -1 : 1));
    }
    contigs_ = folder_.write("contigs.csv", contigs).string();
    view_ = folder_.write("view.csv", "cell,CXCL13,ENTPD1,IL7R\n" + view).string();
    study_ = fmt::format(R"(
cohorts:
  tumours:
    path: {}
    features: [CXCL13, ENTPD1, IL7R]
    values: features
    views: {{imputed: {}}}
    sample: patient
    outcome: {{column: reactive, positive: yes}}
    embedding: none
methods:
  manascore: {{trees: 10}}
cross_validation: {{folds: each_patient}}
replicates: 1
bootstrap: 0
)",
                         folder_.write("cells.csv", cells).string(), view_);
  }

  Scratch folder_;
  std::string study_;
  std::string contigs_;
  std::string view_;
};

TEST_F(ManascoreStudy, FindsThePlantedCellsInHeldOutPatients) {
  const StudyRun run(study_);
  EXPECT_EQ(run.value("auc", "cv"), 1);
  EXPECT_EQ(run.value("high_cells", "train"), 40);
  EXPECT_EQ(numbers_of(run.rows("samples.csv", {{"split", "cv"}}), "score"), Numbers(4, 0.25));
}

TEST_F(ManascoreStudy, JoinsAViewByName) {
  EXPECT_EQ(StudyRun(study_, {"methods={gene_sum: {down: [ENTPD1], view: imputed}}"}).value("auc", "cv"), 1);
  EXPECT_THAT(refusal_of(study_, {"cohorts.tumours.views=none"}), HasSubstr("needs the view 'imputed'"));
  const Path part = folder_.write("part.csv", "cell,CXCL13,ENTPD1,IL7R\nc0,1,1,1\n");
  EXPECT_THAT(refusal_of(study_, {"cohorts.tumours.views.imputed=" + part.string()}),
              HasSubstr("lacks 159 cells"));
}

TEST_F(ManascoreStudy, CallsClonesFromAColumnOrFromContigs) {
  for (const std::string& clones : {std::string("cdr3"), "{contigs: " + contigs_ + "}"}) {
    const StudyRun run(study_, {"cohorts.tumours.clones=" + clones});
    EXPECT_EQ(run.value("reactive_clones", "train"), 4);
    EXPECT_EQ(run.value("cells_kept", "train", {{"output", "yes"}}), 40);
    EXPECT_NEAR(run.value("kept_fraction", "train"), 39.0 / 40, 1e-9);
    EXPECT_EQ(run.rows("cells.csv.gz", {{"split", "train"}, {"cell", "c25"}}).at(0).at("label"), "yes");
    EXPECT_EQ(run.rows("cells.csv.gz", {{"split", "train"}, {"cell", "c30"}}).at(0).at("label"), "no");
  }
}

TEST_F(ManascoreStudy, GivesNoShareToASampleWithoutClones) {
  const Path contigs = folder_.write("p0.csv", "barcode,chain,cdr3\nc1,TRB,CASSA\n");
  const StudyRun run(study_, {"cohorts.tumours.clones={contigs: {p0: " + contigs.string() + "}}"});
  EXPECT_EQ(run.rows("samples.csv", {{"split", "cv"}, {"score", ""}}).size(), 3U);
  EXPECT_EQ(run.metric("auc", "cv").at("n"), "160");
}

TEST_F(ManascoreStudy, NamesAGeneThatIsLacking) {
  const StudyRun run(study_, {"methods.manascore.genes=[CXCL13, ENTPD1, IL7R, PDCD11]"});
  EXPECT_EQ(run.metric("auc", "train").at("status"), "too_few_genes");
  EXPECT_THAT(run.summary(), HasSubstr("lack 1 of its 4 genes: PDCD11"));
}

TEST_F(ManascoreStudy, ImputesForAModelOfAGivenViewOnlyWhenAsked) {
  Names overrides{
      "cohorts.counts={simulate: {patients: 4, cells: 200, genes: 150}, sample: sample, embedding: none, "
      "endpoints: {response: {column: response, positive: R}}}",
      "train=tumours", "test=counts"};
  EXPECT_THAT(refusal_of(study_, overrides), HasSubstr("from_counts"));
  overrides.emplace_back("cohorts.counts.views.imputed=from_counts");
  EXPECT_EQ(StudyRun(study_, overrides).rows("cells.csv.gz", {{"cohort", "counts"}}).size(), 200U);
}

TEST_F(ManascoreStudy, AHoldoutSplitsPatientsOnlyWhenAsked) {
  EXPECT_THAT(refusal_of(study_, {"cross_validation={holdout: {column: part, test: test}}"}),
              HasSubstr("add 'unit: cell'"));
  const StudyRun by_cell(study_, {"cross_validation={holdout: {column: part, test: test}, unit: cell}"});
  EXPECT_EQ(by_cell.metric("auc", "cv").at("n"), "80");
  EXPECT_EQ(by_cell.metric("auc", "train").at("n"), "80");
  const Path parts = folder_.write("parts.csv", "name,part\np3,test\np0,train\np22,test\n");
  const StudyRun by_patient(
      study_, {"cross_validation={holdout: {column: part, test: test, path: " + parts.string() + "}}"});
  EXPECT_EQ(by_patient.rows("samples.csv", {{"split", "cv"}}).at(0).at("patient"), "p3");
  EXPECT_EQ(by_patient.metric("auc", "train").at("n"), "120");
  EXPECT_THAT(by_patient.summary(), HasSubstr("tumours lacks: p22"));
}

TEST_F(ManascoreStudy, PredictsFromTheSavedModel) {
  const StudyRun run(study_);
  const std::string command = fmt::format("phenoproof predict {} cells.csv --out new", run.out().string());
  EXPECT_THAT(run_shell(folder_, command).output, HasSubstr("needs the view 'imputed'"));
  ASSERT_EQ(run_shell(folder_, command + " --set views.imputed=view.csv").status, 0);
  EXPECT_EQ(numbers_of(read_records(folder_ / "new/samples.csv"), "score"), Numbers(4, 0.25));
}

TEST_F(ManascoreStudy, SearchesItsGridForEachPatient) {
  const StudyRun run(
      study_, {"methods.manascore={search: true, learner: forest, views: plain}", "cross_validation=none"});
  EXPECT_EQ(run.value("auc", "train"), 1);
}

// Another cohort, in which each state of each patient is one clone.
class ReactiveLung : public testing::Test {
 protected:
  void SetUp() override {
    Dataset cells = simulate_cohort(
        {.cohort = 2, .patients = 16, .samples_per_patient = 1, .cells = 2400, .genes = 150, .effect = 1});
    Names clones;
    for (size_t cell = 0; cell < cells.cells.size(); ++cell)
      clones.push_back(cells.metadata["patient"][cell] + cells.metadata["state"][cell]);
    cells.metadata["clone"] = Column(clones);
    write_h5ad(folder_ / "cells.h5ad", cells);
    overrides_ = {
        "cohorts.first.outcome={column: state, positive: {matches: exhausted}}", "train=first", "test=lung",
        "cohorts.lung={sample: sample, patient: patient, clones: clone, embedding: none, outcome: {column: "
        "response, positive: NR}, path: " +
            (folder_ / "cells.h5ad").string() + "}",
        "methods={manascore: {views: plain, learner: logistic, genes: [CXCL13, ENTPD1, TOX, LAG3, IL7R]}}"};
  }

  Scratch folder_;
  Names overrides_;
};

TEST_F(ReactiveLung, AreDescribedByClone) {
  overrides_.emplace_back(
      "describe={cohort: lung, clones: 5, signatures: {checkpoint: {up: [CTLA4, PDCD1, HAVCR2, TIGIT], "
      "score: module}}}");
  const StudyRun run(kSmallStudy, overrides_);
  const Record label{{"method", "manascore"}, {"cohort", "lung"}, {"label", "matches exhausted"}};
  Record wanted = label;
  wanted["feature"] = "checkpoint";
  const Record profile = run.rows("profiles.csv", wanted).at(0);
  EXPECT_EQ(std::stod(profile.at("cells")), run.value("reactive_clones", "test"));
  EXPECT_LT(std::stod(profile.at("p_cells")), 1e-6);
  wanted = label;
  wanted["gene"] = "PDCD1";
  EXPECT_LE(numbers_of(run.rows("markers.csv", wanted), "rank").at(0), 20);
}

TEST_F(ReactiveLung, AreAllThatDifferentialTestsIfItIsAmongThem) {
  overrides_.emplace_back("cohorts.lung.differential={of: state, among: manascore}");
  const StudyRun run(kSmallStudy, overrides_);
  EXPECT_EQ(run.rows("differential.csv.gz", {{"test", "abundance"}}).at(0).at("cell_type"), "exhausted");
  EXPECT_EQ(run.rows("differential.csv.gz", {{"test", "components"}}).size(), 1U);
  overrides_.emplace_back("cohorts.first.differential={among: manascore}");
  EXPECT_THAT(refusal_of(kSmallStudy, overrides_), HasSubstr("has this as a test cohort"));
}

TEST_F(ReactiveLung, CanBeSetBesideAnEnrichmentScoreOfEachCell) {
  overrides_.emplace_back(
      "methods={rival: {use: signature, score: ssgsea, per: cell, up: [CXCL13, ENTPD1, TOX, LAG3, TIGIT]}}");
  const StudyRun run(kSmallStudy, overrides_);
  EXPECT_EQ(run.metric("auc", "train").at("n"), "600");
  EXPECT_GT(run.value("auc", "train"), 0.9);
}

TEST(ManascoreOnCounts, ImputesItsOwnView) {
  const StudyRun run(kSmallStudy, {"cohorts.first.outcome={column: state, positive: {matches: exhausted}}",
                                   "methods={manascore: {views: imputed, trees: 10}}",
                                   "cross_validation={folds: 2}", "replicates=1"});
  EXPECT_GT(run.value("auc", "cv"), 0.8);
}

}  // namespace
}  // namespace phenoproof
