#include "harness/evaluation/survival_analysis.hpp"

#include <cmath>
#include <map>

#include "harness/evaluation/findings.hpp"
#include "harness/numerics/collinearity.hpp"
#include "harness/numerics/cox.hpp"
#include "harness/numerics/cutpoint.hpp"
#include "harness/study/survival_spec.hpp"

namespace phenoproof {
namespace {

constexpr size_t kCutpointPermutations = 999;
constexpr size_t kFewestToStandardise = 3;

Numbers per_deviation(Numbers values) {
  const double centre = mean(values);
  const double spread = std::sqrt(variance(values));
  for (double& value : values) value = spread > 0 ? (value - centre) / spread : 0;
  return values;
}

// Each fold's model has a scale of its own.
Observations on_one_scale(Observations observed) {
  std::map<uint32_t, Indices> folds;
  for (uint32_t i = 0; i < observed.folds.size(); ++i) folds[observed.folds[i]].push_back(i);
  if (std::ranges::any_of(folds, [](const auto& fold) { return fold.second.size() < kFewestToStandardise; }))
    return observed;
  for (const auto& [fold, members] : folds) {
    for (Numbers& scores : observed.scores) {
      const Numbers standard = per_deviation(pick(scores, members));
      for (size_t i = 0; i < members.size(); ++i) scores[members[i]] = standard[i];
    }
  }
  return observed;
}

double concordance_of_fit(const CoxFit& fit, const std::vector<Numbers>& predictors,
                          const Survival& survival) {
  Numbers risks(survival.times.size());
  for (size_t j = 0; j < predictors.size(); ++j) {
    for (size_t i = 0; i < risks.size(); ++i) risks[i] += fit.coefficients[j] * predictors[j][i];
  }
  return fit.converged ? concordance(survival, risks) : kMissing;
}

// Of one output against one endpoint.
struct SurvivalAnalyst {
  const SplitResult& split;
  const Setting& spec;
  const std::string& endpoint;
  const std::string& output;
  const Numbers& scores;
  const Survival& survival;
  SurvivalAnalysis& analysis;

  CoxFit fit(const std::vector<Numbers>& predictors, const Survival& among) const {
    return fit_cox(predictors, among,
                   spec.find("ties") != nullptr && spec.at("ties").is_word("breslow") ? TiedTimes::breslow
                                                                                      : TiedTimes::efron);
  }

  void add(const std::string& metric, Finding found, const std::string& name) const {
    if (found.n == 0) found.n = scores.size();
    if (std::isnan(found.value) && found.status == kOk) found.status = "undefined";
    analysis.metrics.push_back({split.plan->key, endpoint, name, metric, found.value, found.ci_low,
                                found.ci_high, found.n, found.status});
  }

  // Cross-validated scores have only the permutation test.
  void add_p(const std::string& metric, double p) const {
    add(metric, split.cross_validated() ? Finding{.status = "not_independent"} : Finding{.value = p}, output);
  }

  Finding add_hazard(const std::string& model, const std::string& term, const CoxFit& cox, size_t position,
                     size_t n, double inflation = kMissing) const {
    Finding found{.n = n, .status = "not_converged"};
    if (cox.converged)
      found = normal_finding(cox.coefficients[position], std::pow(cox.standard_errors[position], 2), n);
    if (cox.converged && split.cross_validated()) found = {.value = found.value, .n = n};
    for (double* value : {&found.value, &found.ci_low, &found.ci_high}) *value = std::exp(*value);
    analysis.hazards.push_back({split.plan->key, endpoint, output, model, term, inflation, found});
    return found;
  }

  std::vector<bool> above(double cut) const {
    std::vector<bool> high;
    for (const double score : scores) high.push_back(score > cut);
    return high;
  }

  void add_groups() const {
    const std::vector<bool> high =
        above(quantile(scores, spec.find("cut") != nullptr ? spec.at("cut").as_number() : 0.5));
    add_p("logrank_p", log_rank_p(survival, high));
    add("hazard_ratio",
        add_hazard("alone", "score, per SD", fit({per_deviation(scores)}, survival), 0, scores.size()),
        output);
    add("hazard_ratio_high",
        add_hazard("alone", "high score", fit({{high.begin(), high.end()}}, survival), 0, scores.size()),
        output);
    for (const std::string group : {"low", "high"}) {
      const Indices members =
          indices_where(high.size(), [&](size_t i) { return high[i] == (group == "high"); });
      const std::vector<SurvivalStep> steps = kaplan_meier(survival.select(members));
      add("median_survival", {.value = median_survival(steps), .n = members.size()},
          qualified_output(output, group));
      for (const SurvivalStep& step : steps)
        analysis.curves.push_back({split.plan->key, endpoint, output, group, step.time, step.at_risk,
                                   step.events, step.censored, step.survival});
    }
  }

  void add_cutpoint(const Random& random) const {
    const Cutpoint best = best_cutpoint(survival, scores, kCutpointPermutations, random);
    add("cutpoint", {.value = best.value}, output);
    add_p("cutpoint_p", best.p);
    add_p("cutpoint_logrank_p", log_rank_p(survival, above(best.value)));
  }

  void add_adjusted(FeatureTable terms) const {
    const Indices known = indices_where(scores.size(), [&](size_t i) {
      return std::ranges::none_of(terms.values, [&](const Numbers& term) { return std::isnan(term[i]); });
    });
    terms = terms.select_rows(known);
    const Survival among = survival.select(known);
    const CoxFit reduced = fit(terms.values, among);
    add("c_index_covariates", {.value = concordance_of_fit(reduced, terms.values, among), .n = known.size()},
        output);
    terms.names.insert(terms.names.begin(), "score, per SD");
    terms.values.insert(terms.values.begin(), per_deviation(pick(scores, known)));
    const CoxFit full = fit(terms.values, among);
    const Numbers inflations = variance_inflation(terms.values);
    for (size_t j = 0; j < terms.names.size(); ++j) {
      const Finding found = add_hazard("adjusted", terms.names[j], full, j, known.size(), inflations[j]);
      if (j == 0) add("hazard_ratio_adjusted", found, output);
    }
    add("c_index_adjusted", {.value = concordance_of_fit(full, terms.values, among), .n = known.size()},
        output);
    add_p("likelihood_ratio_p", likelihood_ratio_p(full, reduced));
  }
};

void analyse_endpoint(const SplitResult& split, const Outcomes& outcomes, const Setting& spec,
                      const std::string& endpoint, const Random& random, SurvivalAnalysis& analysis) {
  if (!outcomes.type.is_survival()) return;
  const Observations all = on_one_scale(observe(split, outcomes, false));
  const Observations patients = all.averaged_by(all.patients);
  if (patients.size() < kFewestToStandardise) return;
  const Survival survival = survival_of(patients.truth);
  const Column& samples = split.cohort().samples;
  const Indices first_rows =
      pick(invert(pick(samples.codes(), split.rows), samples.levels().size()), patients.units);
  const FeatureTable terms = adjustment_terms(spec, split.cohort(), pick(split.rows, first_rows));
  const Names outputs = split.plan->type.outputs();
  for (size_t k = 0; k < outputs.size(); ++k) {
    const SurvivalAnalyst analyst{split, spec, endpoint, outputs[k], patients.scores[k], survival, analysis};
    analyst.add_groups();
    if (!split.cross_validated()) analyst.add_cutpoint(random.child("cutpoint"));
    if (!terms.names.empty()) analyst.add_adjusted(terms);
  }
}

}  // namespace

SurvivalAnalysis analyse_survival(const SplitResult& split, const Random& random) {
  SurvivalAnalysis analysis;
  const Selection& selection = *split.plan->selection;
  if (!split.has_meaningful_scores() || split.plan->type.is_profile()) return analysis;
  if (selection.outcomes)
    analyse_endpoint(split, *selection.outcomes, selection.spec->outcome->setting(), "", random, analysis);
  for (size_t k = 0; k < selection.endpoints.size(); ++k)
    analyse_endpoint(split, selection.endpoints[k].outcomes, selection.spec->endpoints[k].setting(),
                     selection.endpoints[k].name, random, analysis);
  return analysis;
}

}  // namespace phenoproof
