#include <cmath>

#include "harness/expression/simulator.hpp"
#include "harness/io/h5ad_writer.hpp"
#include "harness/io/hdf5.hpp"
#include "harness/numerics/ranks.hpp"
#include "tests/support/studies.hpp"

// Inputs that have tripped tools of this kind.

namespace phenoproof {
namespace {

// It asks for a seed that it never uses, rejects the first sample, and calls only the second negative.
struct Careless : Method {
  MethodInfo info() const override {
    return {"careless", "", {}, {OutcomeKind::two_classes}, {.cell_labels = true}};
  }
  InputNeeds needs(const Setting& /*options*/) const override { return {}; }
  Estimate estimate(const ProblemSize& /*size*/, const Setting& /*options*/) const override { return {1, 1}; }
  Model fit(const MethodInput& /*input*/, const Outcomes& /*outcomes*/, const Setting& /*options*/,
            const FitContext& /*context*/) const override {
    return {};
  }
  Prediction predict(const Model& /*model*/, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    Prediction prediction{.sample_scores = {Numbers(input.sample_count)}};
    std::ranges::iota(prediction.sample_scores[0], 0);
    for (const uint32_t sample : input.samples) {
      prediction.labels.push_back(sample == 0 ? kRejected : static_cast<int16_t>(sample > 1));
      prediction.confidences.push_back(1);
    }
    return prediction;
  }
};

class Traps : public testing::Test {
 protected:
  static std::string study_of(const std::string& cohort, const std::string& methods) {
    return fmt::format(
        "cohorts: {{main: {{embedding: none, {}}}}}\nmethods: {{{}}}\nreplicates: 1\nbootstrap: 100\n",
        cohort, methods);
  }

  std::string study_of_file(const std::string& name,
                            const std::string& methods = "pseudobulk_logistic: {}") const {
    return study_of(
        fmt::format("path: {}, sample: sample, patient: patient, outcome: {{column: response, positive: R}}",
                    (folder_ / name).string()),
        methods);
  }

  /// Of 24 patients with two features, whose further columns `fields` gives.
  std::string study_of_table(const std::string& header, const std::function<std::string(int)>& fields,
                             const std::string& keys, const std::string& methods) const {
    std::string table = "id,A,B," + header + "\n";
    for (int i = 0; i < 24; ++i)
      table += fmt::format("p{},{},{},{}\n", i, i % 2 + 0.01 * i, i * 7 % 5, fields(i));
    return study_of(fmt::format("path: {}, features: [A, B], values: features, {}",
                                folder_.write("table.csv", table).string(), keys),
                    methods);
  }

  /// An h5ad of the cells' metadata, whose matrices `fill` adds.
  void write_cells(const std::string& name, const std::function<void(const Hdf5Object&)>& fill) const {
    const Hdf5Object file = Hdf5Object::create(folder_ / name);
    const Hdf5Object obs = file.add_group("obs");
    obs.add_dataset("_index", cells_.cells);
    for (const std::string column : {"sample", "patient", "response"})
      obs.add_dataset(column, pick(cells_.metadata.at(column).levels(), cells_.metadata.at(column).codes()));
    fill(file);
    file.save();
  }

  /// X and var of the first genes.
  void add_dense(const Hdf5Object& group, size_t genes, float (*transform)(float)) const {
    std::vector<float> values;
    for (const std::vector<float>& row : dense_from(Matrix(cells_.matrix)))
      std::transform(row.begin(), row.begin() + static_cast<long>(genes), std::back_inserter(values),
                     transform);
    group.add_dataset("X", values, {cells_.cells.size(), genes});
    group.add_group("var").add_dataset("_index", pick(cells_.genes, all_indices(genes)));
  }

  static float as_count(float count) { return count; }
  static float as_log(float count) { return std::log1p(count); }
  static float as_centred(float count) { return std::min(count, 2.0F) - 0.9F; }

  static Registry with_careless() {
    Registry registry = built_in_registry();
    registry.methods.push_back(std::make_shared<Careless>());
    return registry;
  }

  Scratch folder_;
  Dataset cells_ =
      simulate_cohort({.patients = 8, .cells = 240, .genes = 100, .depth = 200, .responder_share = 0.5});
};

TEST_F(Traps, LogsInXAreUsedThoughRawHasCountsAndTheReportSaysWhich) {
  write_cells("cells.h5ad", [&](const Hdf5Object& file) {
    add_dense(file, 20, as_log);
    add_dense(file.add_group("raw"), 100, as_count);
  });
  const std::string study = study_of_file("cells.h5ad");
  EXPECT_THAT(StudyRun(study).summary(), HasSubstr("20 genes from cells.h5ad (X); values taken as log"));
  EXPECT_THAT(StudyRun(study, {"cohorts.main.matrix=raw"}).summary(),
              HasSubstr("100 genes from cells.h5ad (raw); values taken as counts"));
  EXPECT_THAT(refusal_of(study, {"cohorts.main.values=counts"}),
              AllOf(HasSubstr("look like 'log'"), HasSubstr("one of: raw")));
}

TEST_F(Traps, NegativesAreNeitherLoggedNorPooled) {
  write_cells("cells.h5ad", [&](const Hdf5Object& file) {
    add_dense(file, 5, as_centred);
    add_dense(file.add_group("raw"), 20, as_count);
  });
  const std::string study = study_of_file("cells.h5ad");
  EXPECT_THAT(refusal_of(study, {"cohorts.main.values=counts"}),
              AllOf(HasSubstr("from -0.9"), HasSubstr("one of: raw")));
  EXPECT_THAT(refusal_of(study, {"cohorts.main.values=scaled"}), HasSubstr("are scaled"));
  EXPECT_THAT(StudyRun(study, {"cohorts.main.matrix=raw"}).summary(), HasSubstr("20 genes"));
}

TEST_F(Traps, DenseCsrAndCscGiveTheSameScores) {
  write_h5ad(folder_ / "csr.h5ad", cells_);
  write_cells("dense.h5ad", [&](const Hdf5Object& file) { add_dense(file, 100, as_count); });
  write_cells("csc.h5ad", [&](const Hdf5Object& file) {
    const SparseRows by_gene = cells_.matrix.transposed();
    std::vector<int64_t> starts{0};
    SparseRow all;
    SparseRow row;
    for (size_t gene = 0; gene < by_gene.rows(); ++gene) {
      by_gene.read(gene, row);
      append(all.columns, row.columns);
      append(all.values, row.values);
      starts.push_back(std::ssize(all.values));
    }
    const Hdf5Object matrix = file.add_group("X");
    matrix.set_attribute("encoding-type", "csc_matrix");
    matrix.set_attribute("shape", std::vector<int64_t>{240, 100});
    matrix.add_dataset("data", all.values);
    matrix.add_dataset("indices", std::vector<int64_t>(all.columns.begin(), all.columns.end()));
    matrix.add_dataset("indptr", starts);
    file.add_group("var").add_dataset("_index", cells_.genes);
  });
  const auto scores = [&](const std::string& name) {
    return StudyRun(
               study_of_file(
                   name,
                   "signature: {name: exhausted}, cell: {use: signature, name: exhausted, score: ucell}"))
        .rows("samples.csv");
  };
  const std::vector<Record> expected = scores("csr.h5ad");
  EXPECT_THAT(numbers_of(expected, "score"), AllOf(testing::SizeIs(64), Each(Not(testing::IsNan()))));
  EXPECT_EQ(scores("dense.h5ad"), expected);
  EXPECT_EQ(scores("csc.h5ad"), expected);
}

TEST_F(Traps, ScoresThatMoveWhenAThirdOfACohortGoesAreMarked) {
  write_h5ad(folder_ / "cells.h5ad", cells_);
  const auto first_score = [&](const std::string& keep, const std::string& note) {
    const StudyRun run(study_of_file("cells.h5ad", "signature: {name: exhausted}"),
                       {"train=none", "test=main", "cohorts.main.keep=" + keep});
    EXPECT_THAT(run.summary(),
                HasSubstr(note + " were scored together, so each score depends on the others"));
    return run.rows("samples.csv", {{"sample", "C1P001S1"}}).at(0).at("score");
  };
  EXPECT_NE(first_score("none", "16 samples"), first_score("{patient: {matches: 'P00[1-5]'}}", "10 samples"));
}

TEST_F(Traps, ARepeatedGeneCountsOnceAndIsNoted) {
  const StudyRun plain(kSmallStudy, {"methods={signature: {up: [IL7R, CCR7]}}"});
  for (const std::string& list :
       {std::string("[IL7R, CCR7, 'IL7R ']"), folder_.write("up.txt", "IL7R\nCCR7\nIL7R\n").string()}) {
    const StudyRun run(kSmallStudy, {"methods={signature: {up: " + list + "}}"});
    EXPECT_EQ(run.rows("samples.csv"), plain.rows("samples.csv"));
    EXPECT_THAT(run.summary(), HasSubstr("repeats them: IL7R."));
  }
}

TEST_F(Traps, ShallowCellsAreNotedAndASignatureBeyondTheCapIsRefused) {
  Names overrides{"cohorts.first.simulate={patients: 6, cells: 120, genes: 4000, depth: 40}",
                  "cohorts.first.embedding=none",
                  "methods={signature: {score: ucell, up: [IL7R, CCR7, TCF7]}}"};
  EXPECT_THAT(StudyRun(kSmallStudy, overrides).summary(),
              HasSubstr("detected genes, so most ranks up to the cap of 1500 are ties"));
  overrides.emplace_back("methods.signature.rank_cap=3");
  EXPECT_THAT(refusal_of(kSmallStudy, overrides),
              HasSubstr("it has 3 genes, so 'rank_cap' must be above that"));
}

TEST_F(Traps, TheReportNamesTheFoldChangeFormula) {
  EXPECT_THAT(
      StudyRun(kSmallStudy,
               {"methods={marker_signature: {}, other: {use: marker_signature, fold_change: scanpy}}"})
          .summary(),
      AllOf(HasSubstr("ranked by the scanpy fold change"), HasSubstr("ranked by the seurat")));
}

TEST_F(Traps, ASampleWithNoKeptCellAndUnevenClassesAreReported) {
  const StudyRun run(kSmallStudy, {"methods={careless: {}}"}, with_careless());
  EXPECT_EQ(run.value("samples_all_rejected", "train"), 1);
  EXPECT_THAT(run.value("cells_kept", "train", {{"output", "NR"}}), AllOf(testing::Gt(0), testing::Lt(100)));
  EXPECT_GT(run.value("cells_kept", "train", {{"output", "R"}}), 400);
  EXPECT_THAT(run.summary(), AllOf(HasSubstr("samples_all_rejected"), HasSubstr("cells_kept")));
}

TEST_F(Traps, AMethodThatIgnoresItsSeedIsNotedAndMovesNoOther) {
  const StudyRun alone(kSmallStudy, {"methods={random: {}}", "replicates=3"});
  const StudyRun both(kSmallStudy, {"methods={careless: {}, random: {}}", "replicates=3"}, with_careless());
  EXPECT_EQ(both.rows("samples.csv", {{"method", "random"}}), alone.rows("samples.csv"));
  EXPECT_THAT(both.summary(),
              AllOf(HasSubstr("careless: the seed had no effect"), Not(HasSubstr("random: the seed"))));
}

TEST_F(Traps, AReversedScoreStaysReversedWhenResampledAndRandomOnesAverageAHalf) {
  const auto response = [](int i) { return i % 2 == 0 ? "no" : "yes"; };
  const StudyRun run(study_of_table("response", response, "outcome: {column: response, positive: yes}",
                                    "gene_sum: {down: [A]}, random: {}"),
                     {"replicates=100", "cross_validation=none"});
  const Record reversed = run.metric("auc", "train", {{"method", "gene_sum"}});
  EXPECT_EQ(reversed.at("value"), "0");
  EXPECT_THAT(numbers_of({reversed}, "ci_high")[0], AllOf(testing::Gt(0), testing::Lt(0.5)));
  // One AUC has a deviation of 0.12, so this is three of their mean's.
  EXPECT_NEAR(mean(numbers_of(run.rows("metrics.csv", {{"method", "random"}, {"metric", "auc"}}))), 0.5,
              0.036);
}

TEST_F(Traps, RenamingTheClassesToReverseTheirOrderChangesNothing) {
  const auto scores = [&](const std::string& positive, const std::string& negative) {
    const std::string study = study_of_table(
        "response", [&](int i) { return i % 3 == 0 ? positive : negative; },
        "outcome: {column: response, positive: " + positive + "}",
        fmt::format("pseudobulk_logistic: {{class_weights: {{{}: 5, {}: 1}}}}", positive, negative));
    EXPECT_THAT(refusal_of(study, {"cohorts.main.outcome={column: response}"}), HasSubstr("positive"));
    return numbers_of(StudyRun(study).rows("samples.csv"), "score");
  };
  EXPECT_EQ(scores("R", "NR"), scores("good", "poor"));
}

TEST_F(Traps, OneSampleAClassOrPerfectSeparationIsNeverCertain) {
  const std::string study = study_of_table(
      "response", [](int i) { return i % 2 == 0 ? "NR" : "R"; }, "outcome: {column: response, positive: R}",
      "gene_sum: {up: [A]}");
  for (const std::string keep : {"none", "{id: [p0, p1]}"}) {
    const Record auc = StudyRun(study, {"cohorts.main.keep=" + keep}).metric("auc", "train");
    EXPECT_EQ(auc.at("value"), "1");
    EXPECT_NE(auc.at("status"), "ok");
    EXPECT_NE(auc.at("ci_low"), "1");
  }
}

TEST_F(Traps, ANegativeTimeNamesItsPatientAndFewEventsAreSpreadOverFolds) {
  const auto study = [&](int last_time, int events) {
    return study_of_table(
               "months,died",
               [&](int i) { return fmt::format("{},{}", i == 23 ? last_time : i + 1, i < events ? 1 : 0); },
               "outcome: {time: months, event: died}", "lasso_cox: {}") +
           "cross_validation: {folds: 10}";
  };
  EXPECT_THAT(refusal_of(study(-2, 3)), HasSubstr("the patient 'p23' has a negative time"));
  EXPECT_THAT(refusal_of(study(30, 1)), HasSubstr("fewer than two patients had the event"));
  const StudyRun run(study(30, 3));
  EXPECT_EQ(run.status(), ExitStatus::done);
  EXPECT_THAT(run.summary(), HasSubstr("only 3 patients with an event for 10 folds"));
  Names folds;
  for (const std::string patient : {"p0", "p1", "p2"})
    folds.push_back(run.rows("samples.csv", {{"split", "cv"}, {"patient", patient}}).at(0).at("fold"));
  EXPECT_EQ(distinct(folds).size(), 3U);
}

TEST_F(Traps, AnEmptyCoxModelIsAStatusAndTheTieRuleIsStated) {
  const StudyRun run(study_of_table(
      "months,died", [](int i) { return fmt::format("{},1", 1 + i / 2 % 3); },
      "outcome: {time: months, event: died}", "lasso_cox: {screen_p: 1, penalty: one_error}"));
  EXPECT_EQ(run.status(), ExitStatus::done);
  EXPECT_EQ(run.metric("c_index", "train").at("status"), "no_genes_selected");
  EXPECT_THAT(run.summary(), HasSubstr("no_genes_selected"));
  EXPECT_THAT(read_file(run.out() / "report.html"), HasSubstr("rule for tied times"));
}

TEST_F(Traps, AMistypedValueOfAHoldoutIsNeverTrainedOnInSilence) {
  const auto study = [&](const std::string& rest, const std::string& odd) {
    return study_of_table(
               "response,part",
               [&](int i) {
                 return fmt::format("{},{}", i % 2, i == 9 ? odd : i < 8 ? "test" : rest);
               },
               "outcome: {column: response, positive: 1}", "random: {}") +
           "cross_validation: {holdout: {column: part, test: test}}";
  };
  EXPECT_THAT(refusal_of(study("train", "tset")), HasSubstr("the value 'tset' names neither"));
  EXPECT_THAT(StudyRun(study("first", "tset")).summary(),
              HasSubstr("every other value of 'part': tset, first."));
  EXPECT_THAT(StudyRun(study("train", "")).summary(), HasSubstr("trains on 1 row with no 'part'"));
  EXPECT_THAT(StudyRun(study("train", "Train")).summary(), Not(HasSubstr("The holdout trains")));
}

TEST_F(Traps, ADirtyColumnOfNumbersIsRefusedBeforeAnyFit) {
  const std::string study = study_of_table(
      "response,age", [](int i) { return fmt::format("{},{}{}", i % 2, i == 9 ? "about " : "", 40 + i); },
      "outcome: {column: response, positive: 1}", "covariate: {column: age}");
  EXPECT_THAT(refusal_of(study),
              HasSubstr("column 'age' of cohort 'main': expected numbers, found 'about 49'"));
  EXPECT_EQ(refusal_of(study, {"methods={composition: {column: age}}"}), "(no error)");
}

}  // namespace
}  // namespace phenoproof
