#include <fmt/ranges.h>

#include "harness/numerics/ranks.hpp"
#include "tests/support/expression.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

// Whole studies against the original packages' outputs.

std::string paper_study(const std::string& name) {
  return read_file(source_folder() / "configs/papers" / (name + ".yaml"));
}

// A column of `ours` in the order of the names in a column of `theirs`.
Numbers matched(const std::vector<Record>& ours, const std::string& our_key, const std::string& column,
                const std::vector<Record>& theirs, const std::string& their_key) {
  std::map<std::string, double> by_name;
  for (const Record& row : ours) by_name[row.at(our_key)] = numbers_of({row}, column)[0];
  Numbers values;
  for (const Record& row : theirs) values.push_back(by_name[row.at(their_key)]);
  return values;
}

std::string list_of(const std::vector<Record>& rows, size_t count) {
  Names genes;
  for (size_t k = 0; k < count; ++k) genes.push_back(rows.at(k).at("gene"));
  return fmt::format("[{}]", fmt::join(genes, ", "));
}

TEST(BloodStudy, GivesTheAuthorsPredictionsAndSaysWhatDoesNotReproduce) {
  REQUIRE_REAL_DATA();
  const StudyRun run(paper_study("blood-to-tumour"), {"permutations=0", "replicates=1", "bootstrap=50"});
  const Path expected = expected_outputs() / "blood-to-tumour";
  const std::vector<Record> theirs = read_records(expected / "predicted_fractions.csv");
  for (const auto& [ours, column] : Record{{"MemoryB", "Memory.space.B.space.cells"},
                                           {"RegT", "Regulatory.space.T.space.cells"},
                                           {"DC", "DC"},
                                           {"NK", "NK.space.cells"},
                                           {"HelpT", "Helper.space.T.space.cells"}}) {
    const auto scores =
        run.rows("samples.csv", {{"method", "inferred_published"}, {"cohort", "luoma"}, {"output", ours}});
    EXPECT_LT(largest_difference(matched(scores, "sample", "score", theirs, ""), numbers_of(theirs, column)),
              1e-5)
        << ours;
  }
  const auto rerun = [&](const std::string& quantity) {
    return numbers_of(read_records(expected / "paper_vs_rerun.csv", {{"quantity", quantity}}), "rerun").at(0);
  };
  const auto figure = [&](const std::string& method, const std::string& cohort, const std::string& metric,
                          const std::string& endpoint = "") {
    return numbers_of(
               run.rows("metrics.csv",
                        {{"method", method}, {"cohort", cohort}, {"metric", metric}, {"endpoint", endpoint}}))
        .at(0);
  };
  EXPECT_EQ(figure("inferred_published", "cillo", "targets_predictable"), rerun("n_predictable_by_means"));
  EXPECT_NEAR(figure("icfr_published", "cillo", "pearson"), rerun("star_r_training"), 1e-4);
  EXPECT_NEAR(figure("icfr_published", "validation", "pearson"), rerun("star_r_validation"), 1e-4);
  EXPECT_NEAR(figure("icfr_published", "luoma", "wilcoxon_greater_p"), rerun("star_p_greater_recist"), 1e-5);
  EXPECT_NEAR(figure("icfr_measured", "luoma", "auc", "pathological"), rerun("blood_star_pathological_auc"),
              1e-4);
  EXPECT_EQ(figure("ratios_kept", "validation", "genes_selected"), rerun("tumour_ratios_kept"));
  for (const Record& row :
       read_records(expected / "survival.csv",
                    {{"cohort", "GSE159067"}, {"score", "(B-T)/(B+T)"}, {"quantile", "0.5"}})) {
    EXPECT_NEAR(figure("icfr_measured", "bulk", "logrank_p", lower_case(row.at("endpoint"))),
                std::stod(row.at("logrank_p")), 1e-6);
    EXPECT_NEAR(figure("icfr_measured", "bulk", "hazard_ratio_high", lower_case(row.at("endpoint"))),
                std::stod(row.at("cox_hr_high_vs_low")), 1e-6);
  }
  EXPECT_EQ(run.rows("expectations.csv", {{"source", "Figure 5B"}, {"outcome", "not reproduced"}}).size(),
            4U);
  EXPECT_EQ(run.rows("expectations.csv", {{"source", "Supplementary Figure S11"}}).at(0).at("outcome"),
            "not reproduced");
  EXPECT_THAT(run.summary(), Not(HasSubstr("this plot has nothing")));
}

TEST(BloodStudy, ScreensGenesAsTheAuthorsDidWithPatientsMissing) {
  REQUIRE_REAL_DATA();
  const Path expected = expected_outputs() / "blood-to-tumour";
  const std::string type = "Cycling.space.T.space.cells";
  const Scratch folder;
  for (const std::string compartment : {"blood", "tumour"}) {
    std::string header = "gene";
    std::string body;
    for (const Record& row : read_records(expected / "gene_pairs_recovered.csv",
                                          {{"tumour_cell_type", type}, {"compartment", compartment}})) {
      const bool first = body.empty();
      body += "\n" + row.at("gene");
      for (const auto& [patient, value] : row) {
        if (patient.starts_with("HNSCC") && first) header += "," + patient;
        // The tumour values of patients with no blood value are not recorded, and enter no fit.
        if (patient.starts_with("HNSCC"))
          body += "," + (means_missing(value) && compartment == "tumour" ? std::string("0") : value);
      }
    }

    folder.write(compartment + ".csv", header + body + "\n");
  }
  const StudyRun run(fmt::format(R"(cohorts:
  cillo: {{path: {0}/blood.csv, rows: genes, values: log, missing: keep, metadata: timep/input/PBMC_clinical_info.csv, views: {{tumour: {0}/tumour.csv}}, outcome: {{view: tumour}}}}
methods:
  blood_to_tumour: {{protocol: published, splits: 100, covariates: [AlcoholUse, Sex, Age, hpv_status, TobaccoUse]}}
cross_validation: none
replicates: 1
)",
                                 folder.path().string()));
  const std::vector<Record> theirs =
      read_records(expected / "gene_demo_calls.csv", {{"tumour_cell_type", type}});
  const auto ours = [&](const std::string& measure) {
    return matched(run.rows("details.csv.gz", {{"measure", measure}}), "item", "value", theirs, "gene");
  };
  EXPECT_LT(largest_difference(ours("inner_mean_r"), numbers_of(theirs, "pcc_best")), 1e-3);
  EXPECT_EQ(ours("predictable"), numbers_of(theirs, "predictable"));
}

const std::string kBladderStudy = R"(cohorts:
  bladder: {path: bulk/imvigor210-bladder/expression.csv.gz, values: log2, metadata: bulk/imvigor210-bladder/clinical.csv.gz, outcome: {column: response, positive: NR}}
  liu: {like: bladder, path: bulk/liu-melanoma/expression.csv.gz, metadata: bulk/liu-melanoma/clinical.csv.gz}
  hugo: {like: bladder, path: bulk/hugo-melanoma/expression.csv.gz, metadata: bulk/hugo-melanoma/clinical.csv.gz}
train: bladder
cross_validation: none
methods:
  resub_cor: {use: centroid}
  resub_angle: {like: resub_cor, distance: angle}
  resub_euclidean: {like: resub_cor, distance: euclidean}
  loo_cor_top10: {like: resub_cor, top: 10, cross_validation: {folds: each_patient}}
  liu_to_hugo: {like: resub_cor, train: liu, test: hugo}
  elimination_resub: {like: resub_cor, eliminate: {size: 20}}
  elimination_loo: {use: centroid, eliminate: {size: 5, by: leave_one_out}}
replicates: 1
bootstrap: 0
)";

TEST(CentroidStudy, GivesCancerclassScoresAndPaths) {
  REQUIRE_REAL_DATA();
  const Path expected = expected_outputs() / "centroid-signature";
  const std::vector<Record> genes = read_records(expected / "genes.csv");
  const StudyRun run(kBladderStudy, {"methods.resub_cor.genes=" + list_of(genes, 47),
                                     "methods.elimination_loo.genes=" + list_of(genes, 8)});
  for (const auto& [method, split] : Record{{"resub_cor", "train"},
                                            {"resub_angle", "train"},
                                            {"resub_euclidean", "train"},
                                            {"loo_cor_top10", "cv"},
                                            {"liu_to_hugo", "test"}}) {
    const std::vector<Record> theirs = read_records(expected / "scores.csv", {{"run", method}});
    EXPECT_LT(largest_difference(matched(run.rows("samples.csv", {{"method", method}, {"split", split}}),
                                         "sample", "score", theirs, "sample"),
                                 numbers_of(theirs, "z")),
              1e-9)
        << method;
  }
  for (const std::string method : {"elimination_resub", "elimination_loo"}) {
    const std::vector<Record> ours =
        run.rows("details.csv.gz", {{"method", method}, {"table", "elimination"}, {"measure", "auc"}});
    const std::vector<Record> theirs = read_records(expected / (method + ".csv"));
    ASSERT_EQ(ours.size(), theirs.size());
    for (size_t k = 0; k < ours.size(); ++k) EXPECT_EQ(ours[k].at("item"), theirs[k].at("removed"));
  }
  EXPECT_EQ(run.value("genes_selected", "train", {{"method", "elimination_resub"}}), 20);
  const Scratch folder;
  ASSERT_EQ(run_shell(folder, fmt::format("phenoproof predict {} '{}' --method liu_to_hugo --out new",
                                          run.out().string(),
                                          (real_data() / "bulk/hugo-melanoma/expression.csv.gz").string()))
                .status,
            0);
  EXPECT_EQ(numbers_of(read_records(folder / "new/samples.csv"), "score"),
            numbers_of(run.rows("samples.csv", {{"split", "test"}}), "score"));
}

TEST(SlowCentroidTwin, ShowsThatNoiseReachesAPublishedFigure) {
  REQUIRE_REAL_DATA();
  const StudyRun run(paper_study("centroid-signature-twin"),
                     {"permutations=19", "expect=[]", "methods.random_genes_loo.permutations=none",
                      "methods.interferon.permutations=none"});
  EXPECT_EQ(run.status(), ExitStatus::done);
  const Numbers theirs =
      numbers_of(read_records(expected_outputs() / "centroid-signature/permuted_labels.csv",
                              {{"data", "imvigor210-bladder"}, {"mode", "resub"}}),
                 "auc_47");
  // Each of the 19 draws has a deviation of about 0.03.
  EXPECT_NEAR(run.value("null_mean", "train", {{"method", "random_genes"}}), mean(theirs), 0.025);
  EXPECT_NEAR(run.value("null_mean", "cv", {{"method", "random_genes"}}), 0.5, 0.05);
  EXPECT_EQ(read_records(run.out() / "figures/overview-a.csv").size(), 4U);
}

TEST(RiskStudy, GivesGlmnetsModelAndItsMetrics) {
  REQUIRE_REAL_DATA();
  const Path expected = expected_outputs() / "state-axis-risk";
  const Scratch folder;
  std::string folds = "sample,fold\n";
  for (const Record& row : read_records(expected / "cox_scores.csv", {{"run", "gse62254"}}))
    folds += fmt::format("{},{}\n", row.at("sample"), row.at("fold"));
  const std::string given = folder.write("folds.csv", folds).string();
  // The reference sets one cohort's log2 values against the other's log10 as they are.
  const StudyRun run(
      paper_study("state-axis-risk-twin"),
      {fmt::format("cohorts.acrg.metadata=[bulk/gse62254-gastric/clinical.csv.gz, {}]", given),

       "cohorts.kosin.values=log10", "methods.published.folds=fold", "methods.sound.screen=outside",
       "permutations=0", "replicates=1", "bootstrap=0", "cross_validation=none", "expect=[]", "figures={}"});
  const std::vector<Record> genes = read_records(expected / "cox_genes.csv");
  EXPECT_LT(largest_difference(
                matched(run.rows("genes.csv", {{"method", "published"}}), "gene", "weight", genes, "gene"),
                numbers_of(genes, "beta_converged")),
            1e-5);
  for (const auto& [name, method, cohort] : {std::array{"gse62254", "published", "acrg"},
                                             {"gse26901", "published", "kosin"},
                                             {"gse26901_own_z", "sound", "kosin"}}) {
    const auto theirs = [&, run_name = name](const std::string& metric) {
      return numbers_of(read_records(expected / "cox_metrics.csv", {{"run", run_name}, {"metric", metric}}))
          .at(0);
    };
    const auto ours = [&, own = Record{{"method", method}, {"cohort", cohort}}](
                          const std::string& metric, const std::string& output = "") {
      Record wanted = own;
      wanted.insert({{"metric", metric}, {"output", output}, {"endpoint", ""}});
      return numbers_of(run.rows("metrics.csv", wanted)).at(0);
    };
    // The reference's scores are from glmnet's default tolerance, which can turn a few of the pairs.
    EXPECT_NEAR(ours("c_index"), theirs("c_index_score"), 1e-3) << name;
    EXPECT_NEAR(ours("time_auc", "36"), theirs("auc_36"), 1e-3) << name;
    EXPECT_NEAR(ours("logrank_p") / theirs("logrank_p"), 1, 1e-9) << name;
    EXPECT_NEAR(ours("median_survival", "high"), theirs("km_median_high"), 1e-9) << name;
    EXPECT_NEAR(std::log(ours("hazard_ratio_adjusted")), theirs("multi_coef_score_per_sd"), 1e-3) << name;
    EXPECT_NEAR(ours("c_index_covariates"), theirs("c_index_without"), 1e-9) << name;
  }
  EXPECT_EQ(run.rows("context.csv", {{"set", "mcp: T cells"}}).size(), 109U);
}

TEST(RiskStudy, GivesPsupertimesCoefficients) {
  REQUIRE_REAL_DATA();
  const Path expected = expected_outputs() / "state-axis-risk";
  const StudyRun run(fmt::format(R"(cohorts:
  acinar: {{path: single-cell/acinar-age/acinar.h5ad, values: log2, sample: none, patient: none, metadata: {}, outcome: {{column: donor_age, order: [1, 5, 6, 21, 22, 38, 44, 54]}}}}
methods: {{psupertime: {{folds: fold}}}}
cross_validation: {{holdout: {{column: fold, test: 0}}}}
replicates: 1
)",
                                 (expected / "psupertime_cells.csv").string()));
  // The original standardises over the held-out cells too, which only moves the scores' origin.
  const std::vector<Record> theirs = read_records(expected / "psupertime_cells.csv");
  const Numbers gaps = differences(matched(run.rows("samples.csv"), "sample", "score", theirs, "cell"),
                                   numbers_of(theirs, "score_converged"));
  EXPECT_LT(quantile(gaps, 1) - quantile(gaps, 0), 1e-3);
  EXPECT_EQ(run.value("genes_selected", "train"), 136);
  EXPECT_NEAR(run.value("penalty", "train"), std::pow(10, -2.2), 1e-12);
}

}  // namespace
}  // namespace phenoproof
