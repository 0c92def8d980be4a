
#include "harness/expression/simulator.hpp"
#include "harness/io/h5ad_writer.hpp"
#include "tests/support/expression.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

const std::string kSignatureStudy = R"(cohorts:
  first:
    simulate: {patients: 12, cells: 900, genes: 150, depth: 300, effect: 3, responder_share: 0.5}
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
  second:
    like: first
    simulate: {patients: 12, cells: 900, genes: 150, depth: 300, effect: 3, responder_share: 0.5, cohort: 2}
train: first
test: [second]
cross_validation: {folds: 3}
methods:
  exhausted: {use: signature, name: exhausted}
replicates: 1
bootstrap: 0
)";
const std::string kShortPencil =
    "methods.pencil={variable_genes: 60, warm_up_steps: 120, steps: 60, c: 0.15}";
const std::string kDerived = "methods.derived={use: marker_signature, cells_from: pencil}";

Names column_of(const std::vector<Record>& rows, const std::string& column) {
  Names values;
  for (const Record& row : rows) values.push_back(row.at(column));
  return values;
}

TEST(SignatureStudies, KeepTheirDirectionAndSayWhatIsMissing) {
  const StudyRun run(kSignatureStudy, {"methods.memory={use: signature, up: [' IL7R', CCR7, TCF7, NOPE], "
                                       "down: [LAG3], score: ucell, rank_cap: 50}",
                                       "methods.absent={use: signature, up: [NOPE, NEVER, IL7R]}"});
  EXPECT_LT(run.value("auc", "test", {{"method", "exhausted"}}), 0.1);
  EXPECT_GT(run.value("auc", "test", {{"method", "memory"}}), 0.9);
  EXPECT_EQ(run.value("gene_coverage", "test", {{"method", "memory"}}), 0.8);
  EXPECT_THAT(
      run.metric("auc", "test", {{"method", "absent"}}),
      AllOf(Contains(testing::Pair("status", "too_few_genes")), Contains(testing::Pair("value", ""))));
  EXPECT_THAT(run.summary(),
              AllOf(HasSubstr("Missing: NEVER, NOPE."), HasSubstr("24 samples were scored together")));
}

TEST(SignatureStudies, MarkersAreLearnedInsideEachFoldFromAnotherMethodsCells) {
  const StudyRun run(kSignatureStudy, {kShortPencil, kDerived, "methods.control={use: marker_signature}"});
  for (const std::string method : {"derived", "control"}) {
    EXPECT_GT(run.value("auc", "cv", {{"method", method}}), 0.9);
    EXPECT_GT(run.value("accuracy", "test", {{"method", method}}), 0.85);
    std::map<std::string, Names> weights;
    for (const Record& row : run.rows("genes.csv", {{"method", method}}))
      weights[row.at("fold")].push_back(row.at("weight"));
    EXPECT_EQ(weights.size(), 4U);
    EXPECT_NE(weights["0"], weights["1"]);
  }
  const Names memory{"IL7R", "CCR7", "TCF7", "GPR183", "SELL", "LEF1"};
  const Record best = run.rows("markers.csv", {{"method", "pencil"}, {"label", "R"}, {"rank", "1"}}).at(0);
  EXPECT_THAT(memory, Contains(best.at("gene")));
  EXPECT_EQ(run.rows("genes.csv", {{"method", "derived"}, {"split", "train"}, {"gene", best.at("gene")}})
                .at(0)
                .at("weight"),
            best.at("fold_change"));
}

TEST(SignatureStudies, ShuffledOutcomesReachTheMarkersOnlyInTraining) {
  const StudyRun run(kSignatureStudy,
                     {"methods={control: {use: marker_signature, max_p: 1, min_fold_change: 0}}",
                      "cohorts.first.simulate.effect=0", "test=none", "permutations=60"});
  EXPECT_GT(run.value("null_mean", "train"), 0.8);
  EXPECT_NEAR(run.value("null_mean", "cv"), 0.5, 0.08);
}

TEST(SignatureStudies, APerturbationOfTheSourceReachesTheSignature) {
  const StudyRun run(kSignatureStudy, {kShortPencil, kDerived, "cross_validation=none",
                                       "perturbations={class_weights: {heavy: {NR: 1, R: 2}}, gene_order: "
                                       "[random], cross: [class_weights, gene_order]}"});
  const auto weights = [&](const std::string& level) {
    return column_of(run.rows("genes.csv", {{"method", "derived"}, {"level", level}}), "weight");
  };
  for (const std::string level : {"heavy", "heavy+random"})
    EXPECT_THAT(weights(level), AllOf(Not(IsEmpty()), Not(weights("baseline")))) << level;
  EXPECT_THAT(column_of(run.rows("verdicts.csv", {{"method", "exhausted"}, {"perturbation", "gene_order"}}),
                        "verdict"),
              AllOf(Not(IsEmpty()), Each("invariant")));
  EXPECT_THAT(
      column_of(run.rows("verdicts.csv", {{"method", "exhausted"}, {"perturbation", "class_weights"}}),
                "verdict"),
      ElementsAre("not_applicable"));
}

TEST(SignatureStudies, ReadListsFromFilesAndDescribeTheLabels) {
  const Scratch folder;
  const std::string sets = folder
                               .write("sets.gmt",
                                      "memory\tna\tIL7R\tCCR7\tTCF7\tSELL\r\ntired\tna\tLAG3\tTIGIT\tTOX\t\r"
                                      "\nother\tna\tLYZ\tCD14\tGNLY\tCD19\tCD4\r\n")
                               .string();
  const std::string list = folder.write("genes.txt", "gene\nIL7R\nCCR7\n\nTCF7 \nSELL\n").string();
  const StudyRun run(
      kSignatureStudy,
      {"methods.set={use: signature, up: {set: memory, path: " + sets + "}}",
       "methods.list={use: signature, up: {path: " + list + "}}",
       "describe={signatures: [exhausted], genes: [LAG3], pathways: {min_size: 3, path: " + sets + "}}",
       "expect=[{method: outcome, label: R, metric: pathway_rank, output: memory, max: 1}]"});
  EXPECT_EQ(run.status(), ExitStatus::done) << run.summary();
  EXPECT_EQ(column_of(run.rows("samples.csv", {{"method", "set"}}), "score"),
            column_of(run.rows("samples.csv", {{"method", "list"}}), "score"));
  const std::vector<Record> profiles = run.rows("profiles.csv", {{"label", "NR"}, {"feature", "exhausted"}});
  EXPECT_THAT(numbers_of(profiles, "difference"), ElementsAre(testing::Gt(0)));
  // Six patients a side, wholly apart.
  EXPECT_THAT(numbers_of(profiles, "p_patients"), ElementsAre(DoubleNear(2 / 924.0, 1e-9)));
}

TEST(SignatureStudies, ATableIsNeverTakenForOneList) {
  const Scratch folder;
  const auto list = [&](const std::string& text) {
    return "methods={mine: {use: signature, up: " + folder.write("genes.csv", text).string() + "}}";
  };
  EXPECT_THAT(refusal_of(kSignatureStudy, {list("up,down\nIL7R,LAG3\nCCR7,TOX\n")}),
              HasSubstr("Name the 'column'"));
  for (const std::string text :
       {"IL7R, CCR7, Ccr7\n", "\"\",\"x\"\n\"1\",\"IL7R\"\n\"2\",\"CCR7\"\n", "p,Gene\n0.1,IL7R\n0.2,CCR7\n"})
    EXPECT_THAT(StudyRun(kSignatureStudy, {list(text)}).summary(), HasSubstr("2 of 2 genes used")) << text;
}

TEST(SignatureStudies, SsgseaKeepsTheTrainingScaleOfItsCutoff) {
  const StudyRun run(kSignatureStudy,
                     {"methods={memory: {use: signature, up: [IL7R, CCR7, TCF7], score: ssgsea}}",
                      "cohorts.second.keep={response: R}"});
  EXPECT_GT(run.value("sensitivity", "test"), 0.9);
}

TEST(SignatureStudies, PredictGivesWhatATestCohortGot) {
  const Scratch folder;
  folder.write("study.yaml", kSignatureStudy);
  write_h5ad(folder / "new.h5ad", simulate_cohort({.cohort = 2,
                                                   .patients = 12,
                                                   .cells = 900,
                                                   .genes = 150,
                                                   .depth = 300,
                                                   .responder_share = 0.5,
                                                   .effect = 3}));
  const CommandResult result =
      run_shell(folder,
                "phenoproof run study.yaml --out out --set 'prepare=[{annotate: {}}, {keep: {cell_type: CD8 "
                "T}}]' && phenoproof predict out new.h5ad --out new");
  ASSERT_EQ(result.status, 0) << result.output;
  EXPECT_EQ(
      largest_difference(numbers_of(read_records(folder / "new/samples.csv"), "score"),
                         numbers_of(read_records(folder / "out/samples.csv", {{"split", "test"}}), "score")),
      0);
}

TEST(SignatureStudies, HaveTheSameBytesOnAnyThreads) {
  const Scratch folder;
  folder.write(
      "study.yaml",
      kSignatureStudy + "prepare: [{annotate: {batch: patient}}]\ndescribe: {signatures: [exhausted]}\n");
  const std::string run =
      "phenoproof run study.yaml --set methods.control={use:\\ marker_signature} --set '" + kShortPencil +
      "' --set cross_validation=none";
  const CommandResult result =
      run_shell(folder, run + " --threads 1 --out one && " + run + " --threads 5 --out five");
  ASSERT_EQ(result.status, 0) << result.output;
  expect_same_results(folder / "one", folder / "five");
}

TEST(SignatureStudies, RefuseWhatCannotWork) {
  for (const auto& [change, message] : std::map<std::string, std::string>{
           {"methods.exhausted.name=exausted", "nearest is 'exhausted'"},
           {"methods.exhausted.up=[IL7R]", "not both"},
           {"methods.derived={use: marker_signature, cells_from: exhausted}", "does not label cells"},
           {"cohorts.first.values=features", "needs counts, linear values or logs"}}) {
    EXPECT_THAT(refusal_of(kSignatureStudy, {change}), HasSubstr(message));
  }
}

}  // namespace
}  // namespace phenoproof
