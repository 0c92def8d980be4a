#include "harness/results/tables.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

using testing::IsSupersetOf;
using testing::Pair;

const std::string kBaselines = R"(
cohorts:
  first:
    simulate: &biology {patients: 24, cells: 1400, genes: 120, depth: 200, effect: 2.5, responder_share: 0.5}
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
  second: {like: first, simulate: {<<: *biology, cohort: 2}}
train: first
test: second
cross_validation: {folds: 4}
methods:
  bulk: {use: pseudobulk_logistic, top_genes: 10}
  composition: {column: state}
  age: {use: covariate, column: age}
  random: {}
replicates: 3
bootstrap: 300
)";

double number(const StudyRun& run, const std::string& table, const Record& wanted,
              const std::string& column = "value") {
  return numbers_of(run.rows(table, wanted), column).at(0);
}

TEST(Baselines, FindWhatIsPlantedAndAreComparedOnIt) {
  const StudyRun run(kBaselines);
  for (const std::string split : {"cv", "test"}) {
    for (const std::string method : {"bulk", "composition"})
      EXPECT_GT(run.value("auc", split, {{"method", method}}), 0.9) << method;
    EXPECT_NEAR(run.value("auc", split, {{"method", "random"}}), 0.5, 0.3);
  }
  for (const std::string test : {"delong", "bootstrap"}) {
    const Record pair{{"method", "composition"}, {"versus", "random"}, {"split", "test"}, {"test", test}};
    EXPECT_GT(number(run, "comparisons.csv", pair, "ci_low"), 0);
    EXPECT_GT(number(run, "comparisons.csv", pair, "p_adjusted"), number(run, "comparisons.csv", pair, "p"));
  }
  EXPECT_DOUBLE_EQ(
      number(run, "comparisons.csv", {{"method", "bulk"}, {"versus", "age"}, {"split", "cv"}}),
      run.value("auc", "cv", {{"method", "bulk"}}) - run.value("auc", "cv", {{"method", "age"}}));
  EXPECT_LE(number(run, "comparisons.csv", {{"method", "composition"}, {"metric", "mean_rank"}}), 2);
  const auto rate = [&](const std::string& metric) {
    return run.value(metric, "test", {{"method", "random"}});
  };
  EXPECT_DOUBLE_EQ(rate("balanced_accuracy"), (rate("sensitivity") + rate("specificity")) / 2);
}

TEST(Baselines, TakeEveryKindOfOutcome) {
  const StudyRun continuous(kBaselines, {"cohorts.first.outcome={column: shrinkage, continuous: true}"});
  EXPECT_GT(continuous.value("pearson", "test", {{"method", "composition"}}), 0.7);
  const StudyRun several(
      kBaselines, {"cohorts.first.outcome={column: age, classes: [{max: 50}, {min: 51, max: 67}, {min: 68}]}",
                   "methods.age.column=sex", "perturbations.class_names=reversed"});
  EXPECT_EQ(several.status(), ExitStatus::done);
  EXPECT_THAT(several.rows("verdicts.csv", {{"method", "bulk"}}),
              Each(Contains(Pair("verdict", "invariant"))));
}

TEST(Baselines, AreNeverHandedTheOutcome) {
  EXPECT_THAT(refusal_of(kBaselines, {"methods.age.column=response"}),
              HasSubstr("the column 'response', which is the outcome"));
}

TEST(Verdicts, TellWhatMattersFromWhatDoesNot) {
  const StudyRun run(
      kBaselines,
      {"perturbations={gene_order: name, cell_order: random, class_names: reversed, label_noise: 0.4}"});
  for (const Record& row : run.rows("verdicts.csv", {{"method", "bulk"}})) {
    EXPECT_EQ(row.at("verdict"), row.at("perturbation") == "label_noise" ? "sensitive" : "invariant")
        << row.at("perturbation") << row.at("aspect");
  }
  EXPECT_THAT(run.rows("verdicts.csv", {{"method", "age"}, {"perturbation", "gene_order"}}),
              ElementsAre(Contains(Pair("verdict", "not_applicable"))));
  EXPECT_THAT(run.rows("metrics.csv", {{"method", "age"}, {"perturbation", "gene_order"}}), IsEmpty());
}

TEST(Verdicts, ChangingOnlyTheSeedIsRarelySensitive) {
  Names levels;
  for (int shift = 1; shift <= 60; ++shift) levels.push_back(std::to_string(shift));
  const StudyRun run(kBaselines, {"methods={random: {}}", "replicates=5", "bootstrap=0",
                                  "perturbations.reseed=[" + list_some(levels, 60) + "]"});
  ASSERT_EQ(run.rows("verdicts.csv").size(), 240U);
  EXPECT_LE(run.rows("verdicts.csv", {{"verdict", "sensitive"}}).size(), 12U);
}

TEST(Verdicts, AMethodWhoseSeedsDisagreeIsUnstable) {
  const StudyRun run(kSmallStudy, {"cohorts.first.simulate.effect=0", "replicates=3", "methods.pencil.c=0.3",
                                   "cohorts.first.truth=truth"});
  EXPECT_THAT(run.rows("verdicts.csv", {{"aspect", "labels"}}),
              ElementsAre(IsSupersetOf(Record{{"perturbation", "seed"}, {"verdict", "unstable"}})));
  EXPECT_THAT(run.summary(), HasSubstr("pencil is unstable"));
  EXPECT_EQ(run.value("cell_precision", "train"), 0);
}

TEST(Truth, PrecisionAndRecallCountTheCellsLabelledRightly) {
  const StudyRun run(kSmallStudy, {"cohorts.first.truth=response"});
  std::map<std::string, std::string> response;
  for (const Record& row : run.rows("outcomes.csv")) response[row.at("sample")] = row.at("label");
  double right = 0;
  for (const Record& cell : run.rows("cells.csv.gz"))
    right += cell.at("label") == response.at(cell.at("sample")) ? 1 : 0;
  EXPECT_DOUBLE_EQ(run.value("cell_recall", "train"), right / 600);
  EXPECT_NEAR(run.value("cell_precision", "train"), right / 600 / run.value("kept_fraction", "train"), 1e-12);
}

TEST(Permutations, ShowTheOptimismOfTrainingFigures) {
  const StudyRun run(kBaselines, {"methods={bulk: {use: pseudobulk_logistic}}", "permutations=39"});
  EXPECT_EQ(run.value("permutation_p", "cv"), 1.0 / 40);
  EXPECT_EQ(run.value("smallest_p", "cv"), 1.0 / 40);
  EXPECT_GT(run.value("null_mean", "train"), 0.9);
  for (const std::string split : {"cv", "test"}) EXPECT_NEAR(run.value("null_mean", split), 0.5, 0.1);
}

TEST(Associations, CoverEndpointsCovariatesPairsAndCellTypes) {
  const StudyRun run(kBaselines, {"cohorts.first.endpoints={size: {column: shrinkage, continuous: true}}",
                                  "cohorts.first.endpoints.old={column: age, positive: {min: 60}}",
                                  "cohorts.first.covariates=[age, sex]",
                                  "cohorts.first.paired={column: visit, levels: [1, 2]}",
                                  "cohorts.first.cell_type=state", "calibrate=true"});
  EXPECT_GT(run.value("spearman", "test", {{"method", "composition"}, {"endpoint", "size"}}), 0.6);
  EXPECT_THAT(run.value("auc", "test", {{"method", "age"}, {"endpoint", "old"}}), testing::AnyOf(0, 1));
  const auto found = [&](Record wanted, const std::string& column = "value") {
    wanted["cohort"] = "second";
    return number(run, "associations.csv", wanted, column);
  };
  EXPECT_EQ(std::abs(found({{"method", "age"}, {"against", "age"}})), 1);
  EXPECT_GT(found({{"method", "bulk"}, {"against", "method composition"}}), 0.6);
  EXPECT_EQ(found({{"method", "age"}, {"against", "visit: 2 - 1"}}, "p"), 1);
  EXPECT_EQ(found({{"method", "bulk"}, {"against", "visit: 2 - 1"}}, "n"), 24);
  EXPECT_GT(found({{"method", "random"}, {"against", "outcome=R given age, sex"}}), 0);
  EXPECT_GT(found({{"subject", "memory"}, {"against", "outcome=R"}}), 0.9);
  EXPECT_LT(found({{"subject", "exhausted"}, {"against", "outcome=R"}}, "p_adjusted"), 0.01);
  for (const Record& row : run.rows("metrics.csv")) ASSERT_THAT(kMetricNames, Contains(row.at("metric")));
  EXPECT_LT(run.value("brier", "test", {{"method", "composition"}}), 0.1);
  EXPECT_NEAR(run.value("brier", "test", {{"method", "random"}}), 0.25, 0.05);
}

TEST(Warnings, NameSharedPatientsCopiedCellsAndConfoundedBatches) {
  EXPECT_THAT(StudyRun(kBaselines, {"cohorts.first.batch=visit"}).summary(), Not(HasSubstr("Warnings")));
  const StudyRun run(kBaselines, {"cohorts.second.simulate.cohort=1", "cohorts.first.batch=response"});
  EXPECT_THAT(run.summary(), AllOf(HasSubstr("share 24 patients by name"), HasSubstr("1,400 cells identical"),
                                   HasSubstr("the batch 'response' is confounded")));
}

TEST(Warnings, NameUnnamedPatientsMistypedClassesAndAShiftedMix) {
  const StudyRun run(kBaselines, {"cohorts.first={simulate: {genes: 120, cells: 900, responder_share: 0.2}, "
                                  "sample: sample, outcome: {column: response, positive: R}}",
                                  "cohorts.second.simulate.responder_share=0.8"});
  EXPECT_THAT(run.summary(),
              AllOf(HasSubstr("add 'patient: patient'"), HasSubstr("trust its AUC more than its accuracy")));
  EXPECT_THAT(StudyRun(kSmallStudy,
                       {"cohorts.first.outcome={column: cell_type, positive: [B, KN], negative: Monocyte}"})
                  .summary(),
              HasSubstr("lists KN"));
  EXPECT_THAT(
      refusal_of(
          kSmallStudy,
          {"cohorts.first={simulate: {genes: 120, cells: 900}, outcome: {column: response, positive: R}}"}),
      HasSubstr("every row would count as a patient"));
}

TEST(FewPatients, AFigureThatRestsOnAFewPairsIsNotShownAsCertain) {
  const StudyRun run(kBaselines, {"cohorts.first.simulate.patients=6",
                                  "cohorts.first.simulate.samples_per_patient=1", "cross_validation.folds=5",
                                  "cohorts.first.outcome={column: shrinkage, continuous: true}"});
  EXPECT_THAT(run.metric("spearman", "cv", {{"method", "random"}}),
              IsSupersetOf(Record{{"ci_low", "-1"}, {"ci_high", "1"}, {"status", "few_patients"}}));
}

TEST(Baselines, ScoreNothingThatTheyCannotRead) {
  const Scratch folder;
  std::string table = "patient,dose,site\n";
  for (int patient = 1; patient <= 24; ++patient) {
    table += fmt::format("C1P{0:03},{1},{2}\nC2P{0:03},NA,{3}\n", patient,
                         patient % 3 == 0 ? "NA" : std::to_string(patient), patient % 2 == 0 ? "a" : "b",
                         patient % 2 == 0 ? "a" : "c");
  }
  const std::string metadata = "cohorts.first.metadata=" + folder.write("patients.csv", table).string();
  EXPECT_EQ(StudyRun(kBaselines, {metadata, "methods.age.column=dose", "test=none"})
                .metric("auc", "cv", {{"method", "age"}})
                .at("n"),
            "32");
  EXPECT_THAT(refusal_of(kBaselines, {metadata, "methods.age.column=dose"}),
              HasSubstr("column 'dose' of cohort 'second' has no values"));
  const StudyRun renamed(kBaselines,
                         {metadata, "methods.age.column=site", "methods.composition.column=site"});
  EXPECT_EQ(renamed.value("samples_scored", "test", {{"method", "age"}}), 24);
  EXPECT_THAT(renamed.summary(), HasSubstr("lacks the training types b and has others: c"));
}

TEST(Expectations, SetTheExitStatusAndFillJunit) {
  const auto run_with = [](const std::string& expectations) {
    return std::make_unique<StudyRun>(
        kBaselines, Names{"perturbations.cell_order=reversed", "expect=[" + expectations + "]"});
  };
  const auto met = run_with(
      "{method: bulk, metric: auc, min: 0.8}, {method: bulk, versus: random, cohort: second, metric: auc, "
      "min: 0.1},"
      "{method: age, split: train, metric: samples_scored, value: 48, tolerance: 0}, {method: bulk, "
      "perturbation: cell_order, verdict: invariant},"
      "{method: age, metric: auc, value: 0.99, tolerance: 0.001, source: 'Table <1> & 2'}");
  EXPECT_EQ(met->status(), ExitStatus::done);
  EXPECT_EQ(met->rows("expectations.csv", {{"outcome", "met"}}).size(), 4U);
  EXPECT_EQ(met->rows("expectations.csv").back().at("outcome"), "not reproduced");
  EXPECT_THAT(read_file(met->out() / "junit.xml"),
              AllOf(HasSubstr(R"(tests="6" failures="0" errors="0" skipped="1")"),
                    HasSubstr("Table &lt;1> &amp; 2")));

  const auto unmet = run_with("{method: random, metric: auc, min: 0.95}");
  EXPECT_EQ(unmet->status(), ExitStatus::check_failed);
  EXPECT_THAT(read_file(unmet->out() / "junit.xml"), HasSubstr("<failure"));
  EXPECT_THAT(error_of([&] { run_with("{method: bulk, metric: acu, min: 0}"); }),
              HasSubstr("nearest is 'auc'"));
  EXPECT_THAT(error_of([&] { run_with("{method: bulk, metric: cells_kept, min: 0}"); }),
              HasSubstr("matches no row"));
}

}  // namespace
}  // namespace phenoproof
