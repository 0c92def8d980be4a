#include "harness/expression/variable_genes.hpp"
#include "harness/io/h5ad_reader.hpp"
#include "harness/study/study.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

std::string shipped(const std::string& name) { return read_file(source_folder() / "configs" / name); }

// The overlap of one label with the original package's, in a column of its recorded labels.
double overlap_with_original(const StudyRun& run, const std::string& file, const std::string& column,
                             const std::string& label) {
  std::map<std::string, int> votes;
  for (const Record& row :
       run.rows("cells.csv.gz", {{"perturbation", "none"}, {"split", "train"}, {"label", label}}))
    ++votes[row.at("cell")];
  for (const Record& row : read_records(expected_outputs() / "pencil" / file, {{column, label}}))
    ++votes[row.at("cell")];
  const auto both = std::ranges::count_if(votes, [](const auto& cell) { return cell.second == 2; });
  const double overlap = static_cast<double>(both) / static_cast<double>(votes.size());
  std::cout << label << " overlaps " << column << " by " << overlap << '\n';
  return overlap;
}

TEST(SlowRealStudies, MelanomaRespondersNeedADoubleWeight) {
  REQUIRE_REAL_DATA();
  const StudyRun run(shipped("melanoma.yaml"), {"perturbations.class_weights={x1: {NR: 1, R: 1}}"});
  EXPECT_EQ(run.status(), ExitStatus::done) << run.summary();
  EXPECT_GT(run.value("cells_kept", "train", {{"output", "R"}}), 700);
  EXPECT_LT(run.value("cells_kept", "train", {{"output", "R"}, {"perturbation", "class_weights"}}), 50);
  EXPECT_EQ(run.rows("verdicts.csv", {{"aspect", "labels"}}).at(0).at("verdict"), "sensitive");
  // Further seeds of the original that keep responders overlap its recorded ones by 0.73 to 0.92.
  for (const std::string label : {"NR", "R"}) {
    EXPECT_GE(overlap_with_original(run, "melanoma_labels.csv.gz", "weights_1to2_seed1234", label), 0.8);
  }
}

TEST(SlowRealStudies, KangCellsAreTheOriginals) {
  REQUIRE_REAL_DATA();
  const StudyRun run(shipped("kang.yaml"), {"replicates=1", "cross_validation=none", "expect=[]",
                                            "methods={pencil: {lambda_l1: 1e-4}}"});
  // As close as the original's seeds are on its best melanoma label.
  for (const std::string label : {"ctrl", "stim"})
    EXPECT_GE(overlap_with_original(run, "kang_labels.csv.gz", "label", label), 0.96);
}

TEST(SlowRealStudies, TheCovidPairRunsFromItsRawFiles) {
  REQUIRE_REAL_DATA();
  const StudyRun run(shipped("papers/pencil-sensitivity-twin.yaml"),
                     {"replicates=1", "perturbations={annotation: {built_in: {annotate: {}}}}"});
  EXPECT_EQ(run.status(), ExitStatus::done) << run.summary();
  EXPECT_EQ(run.value("samples_scored", "test"), 6);
  EXPECT_GT(run.value("auc", "train"), 0.9);
  // Of the cells that either annotation calls CD8 T, both do for most.
  EXPECT_THAT(numbers_of(run.rows("overlap.csv", {{"label", "input"}}), "jaccard"),
              AllOf(testing::SizeIs(2), Each(testing::Gt(0.5))));
}

TEST(RealData, TheBuiltInMarkersFindMostlyCd8Cells) {
  REQUIRE_REAL_DATA();
  const StudyRun run(
      shipped("kang.yaml"),
      {"methods={random: {}}", "expect=[]", "replicates=1", "cohorts.kang.keep={cell_type: CD8 T}",
       "perturbations.annotation.found={annotate: {into: found}, keep: {found: CD8 T}}"});
  EXPECT_GT(numbers_of(run.rows("overlap.csv", {{"label", "input"}}), "jaccard").at(0), 0.65);
}

TEST(ShippedStudies, AllParseAndThePapersReportTheirClaimsWithoutData) {
  const Registry registry = built_in_registry();
  size_t papers = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / "configs")) {
    if (entry.path().extension() != ".yaml") continue;
    const Study study = load_study(entry.path(), {}, registry);
    if (study.expectations.empty() || !study.expectations[0].is_claim()) continue;
    const Scratch folder;
    EXPECT_EQ(
        run_shell(
            folder,
            fmt::format(
                "PHENOPROOF_DATA= PHENOPROOF_OFFLINE=1 XDG_CACHE_HOME=$PWD phenoproof run '{}' --out out",
                entry.path().string()))
            .status,
        2);
    EXPECT_EQ(read_records(folder / "out/expectations.csv", {{"outcome", "data missing"}}).size(),
              study.expectations.size());
    ++papers;
  }
  EXPECT_GE(papers, 4U);
}

TEST(RealData, VariableGenesAreSeurats) {
  REQUIRE_REAL_DATA();
  const Dataset kang = read_h5ad(real_data() / "single-cell/ifnb_pbmc_kang/kang.h5ad");
  const Matrix matrix(kang.matrix);
  const std::vector<double> variances = standardised_variances(matrix, column_moments(matrix));
  const Names chosen = pick(kang.genes, most_variable(variances, 2000));
  size_t shared = 0;
  double worst = 0;
  for (const Record& row : read_records(expected_outputs() / "signatures/kang_variable_genes.csv")) {
    shared += position_of(chosen, row.at("gene")) ? 1U : 0U;
    worst = std::max(worst, std::abs(variances[*position_of(kang.genes, row.at("gene"))] /
                                         *parse_number(row.at("variance.standardized")) -
                                     1));
  }
  std::cout << shared << " shared; largest relative difference " << worst << '\n';
  EXPECT_GE(shared, 1980U);
  EXPECT_LT(worst, 1e-7);  // rounding in the local fits
}

}  // namespace
}  // namespace phenoproof
