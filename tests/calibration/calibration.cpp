#include "tests/calibration/calibration.hpp"

#include "harness/evaluation/evaluate.hpp"
#include "harness/results/replicates.hpp"
#include "methods/baselines/baselines.hpp"

namespace phenoproof {
namespace {

constexpr std::string_view kStudy = R"(
seed: {0}
cohorts:
  small:
    simulate: &biology {{seed: {0}, effect: {1}, patients: 32, cells: 640, samples_per_patient: 1, genes: 100,
                        depth: 200, patient_effect: 0.6, cohort_effect: 0}}
    sample: sample
    outcome: {{column: response, positive: R}}
  fresh: {{like: small, simulate: {{<<: *biology, cohort: 2, patients: 1000, cells: 20000}}}}
train: small
methods:
  pseudobulk_logistic: {{variable_genes: 80, top_genes: 10}}
replicates: 1
permutations: {2}
)";

// Sees only genes that were chosen beforehand, with the help of every patient's outcome.
class Leaky : public Method {
 public:
  explicit Leaky(Names genes) : genes_(std::move(genes)) {}

  MethodInfo info() const override { return honest_->info(); }
  InputNeeds needs(const Setting& options) const override { return honest_->needs(options); }
  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    return honest_->fit(restricted(input), outcomes, options, context);
  }
  Prediction predict(const Model& model, const MethodInput& input, const OutcomeType& type) const override {
    return honest_->predict(model, restricted(input), type);
  }

 private:
  MethodInput restricted(MethodInput input) const {
    const Indices kept =
        indices_where(input.genes.size(), [&](size_t j) { return position_of(genes_, input.genes[j]); });
    input.matrix = input.matrix.select_columns(kept);
    input.genes = pick(input.genes, kept);
    return input;
  }

  std::shared_ptr<const Method> honest_ = baselines::pseudobulk_logistic();
  Names genes_;
};

struct Trial {
  Results results;
  double fresh_auc = kMissing;
};

Trial run_trial(const std::string& text, const std::shared_ptr<const Method>& method,
                bool with_fresh_cohort) {
  const Registry registry{{method}, {}};
  const Study study = parse_study(parse_yaml(text, "calibration"), "calibration", registry);
  StudyData data(study);
  Plan plan = make_plan(study, data);
  const NullPlan nulls = plan_permutations(study, data, plan.graph);

  const MethodSpec& spec = study.methods[0];
  const Folds& folds = data.folds(spec.design);
  Pipeline pipeline(plan.graph, unperturbed_recipe(spec, data), folds, Random(Digest{}),
                    Pipeline::Keep::nothing);
  Selection fresh;
  std::vector<PlannedSplit> on_fresh;
  if (with_fresh_cohort)
    fresh =
        select_cells(Cells::all_of(load_cohort(study.cohorts[1], data.files()).cohort), study.cohorts[1], {});
  for (uint32_t fold = 0; fold < folds.count() && with_fresh_cohort; ++fold) {
    const Step<Scored> scored = plan.graph.want(pipeline.score_other(fresh, ScaleBy::training, fold));
    on_fresh.push_back({{}, &spec, &fresh, fresh.outcomes->type, {scored}});
  }

  plan.graph.prepare(nullptr);
  Progress silent(nullptr, 0, 0);
  plan.graph.run(nullptr, silent);
  Numbers aucs;
  for (const PlannedSplit& split : on_fresh)
    aucs.push_back(headline_or_chance(collect_split(split, plan.graph))[0]);
  return {evaluate_plan(study, data, plan, nulls), mean(aucs)};
}

std::shared_ptr<const Method> leaky_method(const std::string& study_without_permutations) {
  Names genes;
  for (const GeneRow& row :
       run_trial(study_without_permutations, baselines::pseudobulk_logistic(), false).results.genes) {
    if (row.key.split == kTrain) genes.push_back(row.gene);
  }
  return std::make_shared<Leaky>(genes);
}

}  // namespace

std::string Calibration::describe() const {
  return fmt::format("mean AUC {:.3f}; p at most 0.05 in {:.1f}%; coverage {:.1f}%; mean width {:.3f}",
                     mean_auc, 100 * rejections, 100 * coverage, mean_width);
}

Calibration calibrate(const CalibrationOptions& options) {
  Calibration total;
  const double share = 1 / static_cast<double>(options.cohorts);
  for (size_t seed = 1; seed <= options.cohorts; ++seed) {
    const auto method = options.leaky ? leaky_method(fmt::format(kStudy, seed, options.effect, 0))
                                      : baselines::pseudobulk_logistic();
    const Trial trial =
        run_trial(fmt::format(kStudy, seed, options.effect, options.permutations), method, true);
    if (!trial.results.failures.empty()) throw std::runtime_error(trial.results.failures[0]);
    const MetricIndex metrics(trial.results.metrics);
    const RunKey key{"pseudobulk_logistic", kUnperturbed, kBaseline, 0, "small", kCrossValidated};
    const MetricRow& auc = metrics.find(key, "auc")->first();
    total.mean_auc += share * auc.value;
    total.rejections += metrics.find(key, "permutation_p")->first().value <= 0.05 ? share : 0;
    total.coverage += auc.ci_low <= trial.fresh_auc && trial.fresh_auc <= auc.ci_high ? share : 0;
    total.mean_width += share * (auc.ci_high - auc.ci_low);
  }
  return total;
}

}  // namespace phenoproof
