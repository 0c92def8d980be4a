
#include "harness/expression/simulator.hpp"
#include "harness/io/hdf5.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

const std::string kQuickMethod = "methods={exhausted: {use: signature, name: exhausted}}";

TEST(Prepare, TheBuiltInMarkersFindTheSimulatedTypes) {
  const StudyRun run(kSmallStudy, {kQuickMethod, "prepare=[{annotate: {into: found}}]"});
  const Dataset truth = simulate_cohort(
      {.patients = 10, .cells = 600, .genes = 150, .depth = 300, .responder_share = 0.5, .effect = 3});
  size_t right = 0;
  for (const Record& row : run.rows("annotations.csv.gz"))
    right += truth.metadata.at("cell_type")[*position_of(truth.cells, row.at("cell"))] == row.at("label")
                 ? 1U
                 : 0U;
  EXPECT_GT(right, 570U);
}

TEST(Prepare, SortedCellsKeepTheirType) {
  const StudyRun run(kSmallStudy,
                     {kQuickMethod, "prepare=[{keep: {cell_type: CD8 T}}, {annotate: {into: found}}]"});
  EXPECT_EQ(run.rows("annotations.csv.gz", {{"label", "CD8 T"}}).size(),
            run.rows("annotations.csv.gz").size());
}

TEST(Prepare, ALevelCannotLeaveKeepReadingTheFilesOwnColumn) {
  EXPECT_THAT(refusal_of(kSmallStudy, {"prepare=[{annotate: {}}, {keep: {cell_type: CD8 T}}]",
                                       "perturbations.annotation.other={annotate: {into: found}}"}),
              HasSubstr("Give it the same 'into'"));
}

TEST(Prepare, ALevelReplacesTheAnnotatorAndBothOverlapsAreReported) {
  const StudyRun run(
      kSmallStudy,
      {"prepare=[{annotate: {into: found}}, {keep: {found: CD8 T}}]",
       "perturbations.annotation.gate={annotate: {use: gate, genes: [CD8A], label: CD8 T, into: found}}"});
  const auto overlap = [&](const std::string& label) {
    return numbers_of(run.rows("overlap.csv", {{"label", label}}), "jaccard").at(0);
  };
  EXPECT_THAT(overlap("input"), AllOf(testing::Gt(0.7), testing::Lt(1)));
  EXPECT_GT(overlap("R"), 0.5);
  EXPECT_THAT(run.summary(), HasSubstr("Under gate: gate"));
}

TEST(Prepare, ALinearModelIsReadFromItsTables) {
  const Scratch folder;
  folder.write("model.coef.tsv.gz", "gene\tT\tB\nCD3D\t1\t-1\nCD79A\t-1\t1\nABSENT\t9\t0\n");
  folder.write("model.intercept.tsv", "class\tintercept\nB\t-1\nT\t0\n");
  folder.write("model.scaler.tsv", "gene\tmean\tscale\nABSENT\t-5\t1\nCD79A\t0\t1\nCD3D\t0\t1\n");
  const StudyRun run(kSmallStudy,
                     {kQuickMethod, "cohorts.first.keep={cell_type: B}",
                      "prepare=[{annotate: {use: celltypist, majority_voting: true, into: found, model: " +
                          (folder / "model").string() + "}}]"});
  const auto used = static_cast<double>(run.rows("annotations.csv.gz", {{"label", "B"}}).size());
  EXPECT_THAT(run.summary(), HasSubstr(fmt::format("Used: {} cells", used)));
}

class TenxFiles : public testing::Test {
 protected:
  // Each cell's counts of CD8A, MT-CO1, TRBV2 and an antibody.
  void write(const std::string& name, const Dense& counts) const {
    const Hdf5Object file = Hdf5Object::create(folder / name);
    const Hdf5Object matrix = file.add_group("matrix");
    std::vector<float> values;
    std::vector<int64_t> genes;
    std::vector<int64_t> starts{0};
    Names barcodes;
    for (const std::vector<float>& cell : counts) {
      append(values, cell);
      append(genes, {0, 1, 2, 3});
      starts.push_back(std::ssize(values));
      barcodes.push_back(fmt::format("AAAC{}-1", barcodes.size()));
    }
    matrix.add_dataset("data", values);
    matrix.add_dataset("indices", genes);
    matrix.add_dataset("indptr", starts);
    matrix.add_dataset("barcodes", barcodes);
    matrix.add_dataset("shape", std::vector<int64_t>{4, std::ssize(counts)});
    const Hdf5Object features = matrix.add_group("features");
    features.add_dataset("name", Names{"CD8A", "MT-CO1", "TRBV2", "CD8_TotalSeq"});
    features.add_dataset("id", Names{"ENSG00000153563", "ENSG00000198804", "ENSG00000226660", "CD8"});
    features.add_dataset("feature_type",
                         Names{"Gene Expression", "Gene Expression", "Gene Expression", "Antibody Capture"});
    file.save();
  }

  void SetUp() override {
    write("a.h5", {{9, 1, 5, 99}, {0, 1, 9, 99}, {1, 9, 0, 99}});
    write("b.h5", {{0, 1, 9, 99}, {0, 0, 0, 99}});
  }

  std::string study(const std::string& sheet) const {
    return fmt::format(R"(cohorts:
  blood: {{files: {{sheet: {}}}, sample: sample, outcome: {{column: disease, positive: flu}}}}
prepare:
  - qc: {{min_genes: 1, max_mito: 0.5}}
  - genes: {{drop: {{family: receptor}}}}
methods: {{share: {{use: signature, up: [ENSG00000153563], score: positive}}}}
)",
                       folder.write("sheet.csv", sheet).string());
  }

  Scratch folder;
};

TEST_F(TenxFiles, AreJoinedByASheetAndFiltered) {
  const StudyRun run(study("sample,file,disease\nA,a.h5,flu\nB,b.h5,none\n"));
  EXPECT_THAT(numbers_of(run.rows("samples.csv", {{"replicate", "0"}}), "score"), ElementsAre(0.5, 0));
  EXPECT_THAT(run.summary(),
              AllOf(HasSubstr("A_AAAC0-1"), HasSubstr("qc removed 2 cells: 1 by min_genes, 1 by max_mito"),
                    HasSubstr("kept 2 of 3 genes")));
}

TEST_F(TenxFiles, PredictTakesOneAsOneSample) {
  folder.write("study.yaml", study("sample,file,disease\nA,a.h5,flu\nB,b.h5,none\n"));
  const CommandResult result =
      run_shell(folder, "phenoproof run study.yaml --out out && phenoproof predict out a.h5 --out new");
  ASSERT_EQ(result.status, 0) << result.output;
  EXPECT_THAT(numbers_of(read_records(folder / "new/samples.csv"), "score"), ElementsAre(0.5));
}

TEST_F(TenxFiles, AMistakeInTheSheetIsNamed) {
  EXPECT_THAT(refusal_of(study("sample,file,disease\nA,a.h5,flu\nB,a.h5,none\n")), HasSubstr("given twice"));
  EXPECT_THAT(refusal_of(study("sample,file,disease\nA,a.h5,flu\nB,c.h5,none\n")),
              HasSubstr("row 2: data missing: 'c.h5'"));
}

TEST(Prepare, RefusesWhatCannotWork) {
  for (const auto& [step, message] : std::map<std::string, std::string>{
           {"anotate: {}", "nearest is 'annotate'"},
           {"annotate: {into: response}", "holds the samples, the patients or the outcome"},
           {"annotate: {use: celltypist, model: Immune_All_Low.pkl}", "a pickle cannot be read"},
           {"annotate: {use: gate, genes: [NOPE]}", "has no gene 'NOPE'"},
           {"genes: {keep: {family: protein_coding}}", "does not say which genes"},
           {"qc: {min_genes: 9999}", "no cell of cohort 'first' is left"}}) {
    EXPECT_THAT(refusal_of(kSmallStudy, {"prepare=[{" + step + "}]"}), HasSubstr(message));
  }
}

}  // namespace
}  // namespace phenoproof
