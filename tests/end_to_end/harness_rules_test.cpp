#include <mutex>
#include <set>

#include "harness/expression/moments.hpp"
#include "tests/support/studies.hpp"

// What the harness promises of every method, checked with one that only watches or misbehaves.

namespace phenoproof {
namespace {

struct Probe : Method {
  MethodInfo info() const override {
    return {"probe", "", {{"fail", OptionKind::flag, "false", ""}}, {OutcomeKind::two_classes}, {}};
  }
  InputNeeds needs(const Setting& /*options*/) const override {
    return {PreprocessingOptions{.variable_genes = 20}, {"sex"}};
  }
  Estimate estimate(const ProblemSize& /*size*/, const Setting& /*options*/) const override { return {1, 1}; }

  // Scores every sample with the training cells' share of positives.
  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    if (options.at("fail").as_flag()) throw std::runtime_error("asked to fail");
    const std::scoped_lock lock(mutex);
    fits.push_back(input);
    streams.insert(context.random.name());
    return {.figures = {{"prevalence", std::accumulate(outcomes.values.begin(), outcomes.values.end(), 0.0) /
                                           static_cast<double>(outcomes.values.size())}}};
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    return {.sample_scores = {std::vector(input.sample_count, model.figures.at("prevalence"))}};
  }

  mutable std::mutex mutex;
  mutable std::vector<MethodInput> fits;
  mutable std::set<Digest> streams;
};

class HarnessRules : public testing::Test {
 protected:
  StudyRun run(Names overrides) const {
    overrides.insert(overrides.begin(), "methods={probe: {}}");
    return StudyRun(kSmallStudy, overrides, {{probe}, built_in_registry().perturbations});
  }

  std::shared_ptr<Probe> probe = std::make_shared<Probe>();
};

TEST_F(HarnessRules, FoldsMoveWholePatientsAndPrepareTheirOwnGenes) {
  const StudyRun result = run({"cross_validation={folds: 5}"});
  std::map<std::string, std::set<std::string>> folds_of_patient;
  for (const Record& row : result.rows("samples.csv", {{"split", "cv"}}))
    folds_of_patient[row.at("patient")].insert(row.at("fold"));
  EXPECT_THAT(folds_of_patient,
              AllOf(testing::SizeIs(10), Each(testing::Pair(testing::_, testing::SizeIs(1)))));
  ASSERT_EQ(probe->fits.size(), 6U);
  std::set<Names> gene_lists;
  for (const MethodInput& input : probe->fits) {
    EXPECT_EQ(distinct(input.patients).size(), input.matrix.rows() == 600 ? 10U : 8U);
    EXPECT_THAT(column_moments(input.matrix).means, Each(DoubleNear(0, 1e-6)))
        << "scaled on the fold's own cells";
    EXPECT_THAT(column_names(input.columns), ElementsAre("sex"));
    gene_lists.insert(input.genes);
  }
  EXPECT_GT(gene_lists.size(), 1U);
}

TEST_F(HarnessRules, TheTrainingPrevalenceScoresAHalfWithinFolds) {
  const StudyRun result = run({"cross_validation={folds: 3}"});
  EXPECT_EQ(result.value("auc", "cv"), 0.5);
  EXPECT_LT(result.value("auc_pooled", "cv"), 0.5);
}

TEST_F(HarnessRules, LeavingOnePatientOutHasNoPairsWithinFolds) {
  EXPECT_EQ(run({"cross_validation={folds: each_patient}"}).metric("auc", "cv").at("status"), "no_pairs");
}

TEST_F(HarnessRules, StreamsDependOnTheReplicateButNotTheAliasOrLevel) {
  run({"replicates=3", "methods.alias={use: probe}", "perturbations.gene_order=[name, random]"});
  EXPECT_EQ(probe->fits.size(), 9U);
  EXPECT_EQ(probe->streams.size(), 3U);
}

TEST_F(HarnessRules, AFailedMethodLosesNoOtherResult) {
  const StudyRun result = run({"methods.broken={use: probe, fail: true}"});
  EXPECT_EQ(result.status(), ExitStatus::steps_failed);
  EXPECT_EQ(result.metric("auc", "train", {{"method", "broken"}}).at("status"), "failed");
  EXPECT_EQ(result.value("auc", "train", {{"method", "probe"}}), 0.5);
  EXPECT_THAT(result.summary(), HasSubstr("broken: asked to fail"));
}

TEST_F(HarnessRules, SmallSamplesAreCountedNotScored) {
  const StudyRun result = run({"cohorts.first.min_cells=30"});
  const Record scored = result.metric("samples_scored", "train");
  EXPECT_EQ(scored.at("n"), "20");
  EXPECT_LT(result.rows("samples.csv").size(), 20U);
  EXPECT_EQ(scored.at("value"), std::to_string(result.rows("samples.csv").size()));
  EXPECT_THAT(result.summary(), HasSubstr("Not scored for having under 30 cells"));
}

TEST_F(HarnessRules, UsersTextStaysText) {
  const StudyRun result = run({"methods={'=a|<b>/../c': {use: probe}}"});
  EXPECT_EQ(result.rows("metrics.csv").at(0).at("method"), "'=a|<b>/../c");
  EXPECT_THAT(result.summary(), HasSubstr(R"(=a\|\<b\>/../c)"));
  EXPECT_FALSE(is_empty(result.out() / "models"));
}

}  // namespace
}  // namespace phenoproof
