#include "methods/blood_to_tumour/target_models.hpp"

#include <map>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/numerics/multiplicity.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "methods/blood_to_tumour/missing.hpp"

namespace phenoproof::blood_to_tumour {
namespace {

constexpr double kLeastR = 0.3;
constexpr double kMostNmae = 1;
constexpr double kCallLevel = 0.05;
constexpr double kNeverDefinedR = 0.01;

// `scores` has each model's median or mean r, as the rule asks.
size_t choose_model(const std::vector<Replicates>& models, const Numbers& scores, ModelChoice choice) {
  size_t best = 0;
  double highest = choice == ModelChoice::fractions ? 0 : -2;
  for (size_t m = 0; m < models.size(); ++m) {
    if (scores[m] > highest) {
      highest = scores[m];
      best = m;
    }
  }
  const auto differs = [&](Numbers Replicates::* measure) {
    return mood_median_p(models[best].*measure, models[0].*measure) < kCallLevel;
  };
  return best > 0 &&
                 (differs(&Replicates::r) || (choice == ModelChoice::fractions && differs(&Replicates::nmae)))
             ? best
             : 0;
}

// That the values lie above the bound, or below it for a direction of -1.
double beyond_bound_p(const Numbers& values, double bound, double direction) {
  Numbers margins = without_missing(values);
  for (double& margin : margins) margin = direction * (margin - bound);
  return uncorrected_signed_rank_p(std::move(margins), Sides::greater);
}

TargetFit fit_target(const Numbers& target, const ScaledColumn& blood,
                     const std::vector<ReplicateDesign>& designs, const TargetOptions& options) {
  const Penalty penalty{.l1 = options.alpha * options.l1_share, .l2 = options.alpha * (1 - options.l1_share)};
  const bool by_median = options.choice == ModelChoice::fractions;
  std::vector<Replicates> models;
  Numbers scores;
  for (const ReplicateDesign& design : designs) {
    Numbers& r = models.emplace_back(design.fit(target, blood, penalty)).r;
    if (!by_median && std::ranges::all_of(r, [](double value) { return std::isnan(value); }))
      r.assign(r.size(), kNeverDefinedR);
    scores.push_back(by_median ? median(r) : mean(r));
  }
  TargetFit fit{choose_model(models, scores, options.choice), std::vector<ModelSummary>(models.size())};
  for (size_t m = 0; m < models.size(); ++m) {
    if (m != fit.chosen && !options.summarise_losers) continue;
    fit.models[m] = {.mean_r = by_median ? mean(models[m].r) : scores[m],
                     .median_r = by_median ? scores[m] : median(models[m].r),
                     .mean_nmae = mean(models[m].nmae),
                     .median_nmae = median(models[m].nmae),
                     .averaged = std::move(models[m].averaged)};
  }
  if (options.test_replicates) {
    fit.p_r = beyond_bound_p(models[fit.chosen].r, kLeastR, 1);
    fit.p_nmae = beyond_bound_p(models[fit.chosen].nmae, kMostNmae, -1);
  }
  return fit;
}

}  // namespace

std::vector<TargetFit> fit_targets(const std::vector<Numbers>& targets, const std::vector<Numbers>& blood,
                                   const Indices& partners, const std::vector<CovariateBlock>& blocks,
                                   const Splits& splits, const TargetOptions& options) {
  if (!(options.alpha >= 0 && options.l1_share >= 0 && options.l1_share <= 1)) {
    throw InputError(
        "The elastic net has alpha {} and L1 share {}. Give an alpha of at least 0 and a share from 0 to 1.",
        options.alpha, options.l1_share);
  }
  std::map<Indices, Indices> by_known_samples;
  for (uint32_t t = 0; t < targets.size(); ++t)
    by_known_samples[known_in_both(targets[t], blood.at(partners[t]))].push_back(t);
  const std::vector<std::pair<Indices, Indices>> groups(by_known_samples.begin(), by_known_samples.end());
  std::vector<TargetFit> fits(targets.size());
  parallel_for(groups.size(), [&](size_t group) {
    const Indices& members = groups[group].second;
    std::vector<ReplicateDesign> designs{{{}, groups[group].first, splits}};
    for (const CovariateBlock& block : blocks) designs.emplace_back(block, groups[group].first, splits);
    parallel_for(members.size(), [&](size_t member) {
      const uint32_t t = members[member];
      fits[t] = fit_target(targets[t], ScaledColumn(blood[partners[t]], splits), designs, options);
    });
  });
  return fits;
}

RawModel on_raw_columns(const StandardisedModel& model) {
  RawModel raw{.intercept = model.intercept};
  for (size_t j = 0; j < model.weights.size(); ++j) {
    raw.slopes.push_back(model.weights[j] / model.scales[j]);
    raw.intercept -= raw.slopes[j] * model.centres[j];
  }
  return raw;
}

std::vector<Predictability> call_predictable(const std::vector<TargetFit>& fits) {
  const auto adjusted = [&](double TargetFit::* p) {
    Numbers p_values;
    for (const TargetFit& fit : fits) p_values.push_back(fit.*p);
    return adjust_p_values(p_values, Adjustment::benjamini_hochberg);
  };
  const Numbers q_r = adjusted(&TargetFit::p_r);
  const Numbers q_nmae = adjusted(&TargetFit::p_nmae);
  std::vector<Predictability> calls;
  for (size_t t = 0; t < fits.size(); ++t) {
    const ModelSummary& model = fits[t].best();
    calls.push_back({.q_r = q_r[t],
                     .q_nmae = q_nmae[t],
                     .by_tests = model.mean_r > kLeastR && model.mean_nmae < kMostNmae &&
                                 q_r[t] < kCallLevel &&
                                 q_nmae[t]<kCallLevel, .by_medians = model.median_r> kLeastR &&
                                 model.median_nmae < kMostNmae});
  }
  return calls;
}

}  // namespace phenoproof::blood_to_tumour
