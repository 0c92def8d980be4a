#include <fmt/format.h>

#include "harness/numerics/ranks.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

const std::string kChainStudy = R"(cohorts:
  cells:
    simulate: {patients: 12, samples_per_patient: 1, cells: 1200, genes: 200, depth: 500, effect: 3, responder_share: 0.5}
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
  bulk:
    simulate: {bulk: true, cohort: 2, patients: 60, samples_per_patient: 1, genes: 200, responder_share: 0.5}
    outcome: {column: response, positive: R}
train: bulk
methods:
  markers: {train: cells, column: cell_type, group: CD8 T, top: 6, min_share: 0.1, cross_validation: none}
  centroid: {genes: {from: markers}}
replicates: 1
bootstrap: 50
)";

Names chosen_genes(const StudyRun& run, const std::string& method, Record wanted = {}) {
  wanted.insert({{"method", method}, {"split", "train"}, {"perturbation", "none"}, {"replicate", "0"}});
  Names genes;
  for (const Record& row : run.rows("genes.csv", wanted)) genes.push_back(row.at("gene"));
  return distinct(genes);
}

TEST(Chain, HandsGenesFromCellsToBulk) {
  const StudyRun run(kChainStudy,
                     {"methods.up={use: centroid, genes: {from: markers, list: CD8 T up, top: 4}}",
                      "methods.down={use: centroid, genes: {from: markers, max: 0}}",
                      "methods.drawn={use: centroid, genes: {random: {from: markers}}}",
                      "methods.none={use: centroid, genes: {from: markers, min: 99}}"});
  EXPECT_EQ(chosen_genes(run, "centroid"), chosen_genes(run, "markers"));
  EXPECT_EQ(chosen_genes(run, "up").size(), 4U);
  EXPECT_THAT(chosen_genes(run, "markers", {{"list", "CD8 T up"}}),
              testing::IsSupersetOf(chosen_genes(run, "up")));
  EXPECT_EQ(chosen_genes(run, "down"), chosen_genes(run, "markers", {{"list", "CD8 T down"}}));
  EXPECT_EQ(chosen_genes(run, "drawn").size(), 12U);
  EXPECT_NE(chosen_genes(run, "drawn"), chosen_genes(run, "markers"));
  EXPECT_GT(run.value("auc", "cv", {{"method", "centroid"}}), 0.95);
  EXPECT_EQ(run.metric("auc", "cv", {{"method", "none"}}).at("status"), "no_source_genes");
}

TEST(Chain, AGroupsMarkersAreThePlantedOnes) {
  const StudyRun run(kChainStudy, {"methods.markers.compare=others", "methods.markers.group=each"});
  EXPECT_THAT(chosen_genes(run, "markers", {{"list", "Monocyte"}}),
              testing::UnorderedElementsAre("CD14", "CD68", "FCN1", "LYZ", "S100A8", "S100A9"));
  EXPECT_THAT(chosen_genes(run, "markers", {{"list", "NK"}}),
              testing::IsSupersetOf({"FCGR3A", "GNLY", "KLRD1", "KLRF1", "NCAM1"}));
}

TEST(Chain, APerturbationOfTheCellsReachesTheBulkResult) {
  const StudyRun run(
      kChainStudy,
      {"perturbations={annotation: {few: {keep: {state: [effector, memory]}}}, subsample_cells: [0.5]}",
       "methods.alone={use: centroid, top: 5}"});
  EXPECT_NE(chosen_genes(run, "centroid", {{"perturbation", "annotation"}}), chosen_genes(run, "centroid"));
  EXPECT_EQ(
      run.rows("verdicts.csv", {{"method", "centroid"}, {"perturbation", "annotation"}, {"aspect", "genes"}})
          .at(0)
          .at("verdict"),
      "sensitive");
  EXPECT_EQ(run.rows("verdicts.csv", {{"method", "alone"}, {"verdict", "not_applicable"}}).size(), 2U);
}

// Genes that were chosen on everyone would carry the held-out outcomes, also through a cohort of another
// name.
TEST(Chain, ASourceLosesTheHeldOutPatientsWhereverItHasThem) {
  const StudyRun run(kChainStudy, {"cohorts.bulk.simulate={bulk: true, patients: 40, samples_per_patient: 1, "
                                   "genes: 1500, effect: 0, responder_share: 0.5}",
                                   "cohorts.twin={like: bulk}",
                                   "methods={best: {use: centroid, top: 30, train: twin, cross_validation: "
                                   "none, permutations: none}, centroid: {genes: {from: best}}}",
                                   "permutations=9"});
  const Record own{{"method", "centroid"}};
  EXPECT_GT(run.value("auc", "train", own), 0.95);
  EXPECT_LT(run.value("auc", "cv", own), 0.75);
  EXPECT_GT(run.value("null_mean", "train", own), 0.95);
  EXPECT_NEAR(run.value("null_mean", "cv", own), 0.5, 0.12);
}

TEST(Chain, WarnsOfAMistypedGeneOrList) {
  const StudyRun run(kChainStudy,
                     {"methods.typed={use: centroid, genes: [IL7R, CCR7, TOX, GZMBB]}",
                      "methods.centroid.genes=[{from: markers, list: CD8 T upp}, IL7R, CCR7, TOX]"});
  EXPECT_THAT(run.summary(), AllOf(HasSubstr("lacks 1 of the 4 names in 'genes' of typed: GZMBB"),
                                   HasSubstr("nearest is 'CD8 T up'")));
  EXPECT_EQ(StudyRun(kChainStudy, {"methods.markers.group=CD8 TT"}).status(), ExitStatus::steps_failed);
}

TEST(Profiles, AnotherCohortMayChangeLetterCaseButNotUnits) {
  const Scratch folder;
  const auto table = [&](const std::string& name, double unit, const Names& words) {
    std::string text = "id,A,smokes\n";
    for (size_t i = 0; i < 20; ++i)
      text += fmt::format("{}{},{},{}\n", name, i, unit * static_cast<double>(i % 7 + 1), words[i % 2]);
    return folder.write(name + ".csv", text).string();
  };
  std::string tumour = "id,A\n";
  for (int i = 0; i < 20; ++i) tumour += fmt::format("a{},{}\n", i, i % 7 + 10 * (i % 2));
  const StudyRun run(fmt::format(R"(cohorts:
  a: {{path: {}, features: [A], values: features, views: {{tumour: {}}}, outcome: {{view: tumour}}}}
  b: {{like: a, path: {}, views: none, outcome: none}}
  c: {{like: b, path: {}}}
train: a
test: [b, c]
methods: {{blood_to_tumour: {{covariates: [smokes], splits: 50}}}}
replicates: 1
)",
                                 table("a", 1, {"No", "Yes"}), folder.write("tumour.csv", tumour).string(),
                                 table("b", 1, {"no", "YES"}), table("c", 100, {"No", "Yes"})));
  EXPECT_EQ(numbers_of(run.rows("samples.csv", {{"cohort", "b"}}), "score"),
            numbers_of(run.rows("samples.csv", {{"cohort", "a"}}), "score"));
  EXPECT_EQ(run.metric("samples_scored", "test", {{"cohort", "c"}}).at("status"), "unlike_training");
}

TEST(Chain, RefusesWhatCannotWork) {
  for (const auto& [change, message] :
       Record{{"methods.centroid.genes={from: marker}", "nearest is 'markers'"},
              {"methods.markers.genes={from: centroid}", "in a circle"},
              {"methods.centroid.test=cells", "tested on"},
              {"methods.centroid.genes={random: 5, top: 3}", "top"},
              {"describe={genes: {random: 3}}", "only a method's own"},
              {"methods.centroid={train: none, test: bulk}", "needs a training cohort"}})
    EXPECT_THAT(refusal_of(kChainStudy, {change}), HasSubstr(message)) << change;
}

TEST(SlowChain, TakesBothRoutesFromEndToEnd) {
  const std::string sets = (source_folder() / "configs/chains.gmt").string();
  const StudyRun run(
      read_file(source_folder() / "configs/chains.yaml"),
      {"methods.first_screen.sets=" + sets, "replicates=1", "permutations=19", "perturbations={}",
       "methods.random_genes.permutations=none", "methods.random_risk.permutations=none"});
  EXPECT_EQ(run.status(), ExitStatus::done) << run.summary();
  EXPECT_THAT(chosen_genes(run, "second_screen"), Contains("PDCD1"));
  EXPECT_THAT(chosen_genes(run, "trend_genes", {{"list", "falling"}}),
              AllOf(Contains("CCR7"), Not(Contains("TOX"))));
}

TEST(TrendGenes, OnlyThePublishedTestPassesNoise) {
  const StudyRun run(
      kChainStudy,
      {"cohorts.cells.simulate={patients: 8, samples_per_patient: 4, cells: 3200, genes: 300}",
       "cohorts.cells.keep={state: effector}", "cohorts.cells.outcome={column: visit, order: [1, 2, 3, 4]}",
       "train=cells", "cross_validation=none",
       "methods={trend_genes: {min_cells: 5}, published: {use: trend_genes, protocol: published}}"});
  EXPECT_LT(run.value("share_of_genes", "train", {{"method", "trend_genes"}}), 0.01);
  EXPECT_NEAR(run.value("share_of_genes", "train", {{"method", "published"}}), 0.49, 0.1);
}

const std::string kPairedStudy = R"(cohorts:
  blood:
    simulate: {patients: 30, samples_per_patient: 2, cells: 12000, genes: 100, depth: 100, effect: 1, patient_effect: 0.6}
    sample: sample
    patient: patient
    prepare: [{keep: {visit: 1}}, {fractions: {of: state, per: patient}}]
    outcome: {cohort: tumour}
  tumour: {like: blood, prepare: [{keep: {visit: 2}}, {fractions: {of: state, per: patient}}], outcome: none}
train: blood
methods:
  blood_to_tumour: {covariates: [age, sex], splits: 50}
  ratio: {features_from: blood_to_tumour, a: memory, b: exhausted}
replicates: 1
bootstrap: 50
)";

TEST(Profiles, AreInferredFromAnotherCohortOfTheSamePatients) {
  const StudyRun run(kPairedStudy, {"permutations=19"});
  const Record inferred{{"method", "blood_to_tumour"}, {"output", "memory"}};
  EXPECT_GT(run.value("pearson", "cv", inferred), 0.7);
  EXPECT_EQ(run.value("predictable", "cv", inferred), 1);
  EXPECT_EQ(run.value("feature_p", "cv", inferred), 0.05);
  EXPECT_NEAR(run.value("null_mean", "cv", {{"method", "blood_to_tumour"}}), 0, 0.1);
  EXPECT_GT(run.value("spearman", "cv", {{"method", "ratio"}}), 0.7);
  const auto truth = [&](const std::string& endpoint) {
    return numbers_of(run.rows("outcomes.csv", {{"endpoint", endpoint}, {"sample", "C1P001"}})).at(0);
  };
  EXPECT_NEAR(truth("ratio"),
              (truth("memory") - truth("exhausted")) / (truth("memory") + truth("exhausted") + 1e-6), 1e-6);

  const Scratch folder;
  ASSERT_EQ(
      run_shell(
          folder,
          fmt::format(
              "phenoproof simulate --out new.h5ad --patients 30 --cells 12000 --genes 100 --depth 100 "
              "--effect 1 --patient-effect 0.6 && phenoproof predict {} new.h5ad --method ratio --out new",
              run.out().string()))
          .status,
      0);
  EXPECT_EQ(numbers_of(read_records(folder / "new/samples.csv"), "score"),
            numbers_of(run.rows("samples.csv", {{"method", "ratio"}, {"split", "train"}}), "score"));
}

TEST(Profiles, GenesOfOneTypeGiveAnInferredSignature) {
  const auto steps = [](int visit) {
    return fmt::format("[{{keep: {{visit: {}, cell_type: CD8 T}}}}, {{pseudobulk: {{per: patient}}}}]",
                       visit);
  };
  const StudyRun run(kPairedStudy, {"cohorts.blood.prepare=" + steps(1), "cohorts.tumour.prepare=" + steps(2),
                                    "methods={genes: {use: blood_to_tumour, splits: 20}, gene_sum: "
                                    "{features_from: genes, up: [PDCD1, CTLA4, LAG3, HAVCR2, TIGIT]}}"});
  EXPECT_EQ(run.rows("details.csv.gz", {{"item", "TOX"}, {"measure", "partner"}}).at(0).at("text"), "TOX");
  EXPECT_GT(run.value("spearman", "cv", {{"method", "gene_sum"}}), 0.7);
}

TEST(RepeatedSplits, AreDrawnOrListedAndKeepEachClassItsShare) {
  const Names alone{"methods={centroid: {top: 10}, random: {}}"};
  const auto with = [&](const std::string& design) {
    Names all = alone;
    all.push_back("cross_validation=" + design);
    return all;
  };
  const StudyRun drawn(kChainStudy, with("{repeats: 40, test_size: 6}"));
  EXPECT_EQ(drawn.metric("auc", "cv", {{"method", "centroid"}}).at("n"), "240");
  EXPECT_EQ(drawn.rows("comparisons.csv", {{"test", "delong"}}).at(0).at("n"), "240");
  size_t responders = 0;
  for (const Record& row :
       drawn.rows("confusion.csv", {{"method", "random"}, {"split", "cv"}, {"truth", "R"}}))
    responders += std::stoul(row.at("n"));
  EXPECT_EQ(responders, 120U);
  // Sixty patients, however often each is tested, cannot pin chance down.
  EXPECT_GT(std::stod(drawn.metric("auc", "cv", {{"method", "random"}}).at("ci_high")) -
                drawn.value("auc", "cv", {{"method", "random"}}),
            0.15);
  EXPECT_EQ(StudyRun(kChainStudy, with("{repeats: 3, train_size: 5}"))
                .metric("auc", "cv", {{"method", "centroid"}})
                .at("n"),
            "150");

  const Scratch folder;
  const std::string listed =
      folder.write("splits.csv", "split,a,b\nx,C2P001S1,C2P002S1\ny,C2P001S1,\nx,C2P009S1,\n").string();
  const StudyRun given(kChainStudy, with("{splits: " + listed + "}"));
  EXPECT_EQ(given.rows("samples.csv", {{"method", "centroid"}, {"fold", "0"}}).size(), 3U);
  EXPECT_EQ(given.rows("samples.csv", {{"method", "centroid"}, {"fold", "1"}}).at(0).at("sample"),
            "C2P001S1");
  EXPECT_THAT(
      refusal_of(kChainStudy, with("{splits: " + folder.write("bad.csv", "split,a\n1,P1\n").string() + "}")),
      HasSubstr("'P1' is no patient"));
}

}  // namespace
}  // namespace phenoproof
