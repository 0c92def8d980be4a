#include "methods/baselines/sample_regression.hpp"

#include <cmath>

#include "harness/numerics/regression.hpp"
#include "harness/study/method_parts.hpp"
#include "harness/study/survival_spec.hpp"

namespace phenoproof::baselines {
namespace {

Link link_for(const OutcomeType& type) { return type.has_classes() ? Link::logit : Link::identity; }

// Each one's event less the hazard accumulated by their time: a response whose regression approximates Cox's.
Numbers martingale_residuals(const Survival& survival) {
  std::map<double, double> hazards;
  double sum = 0;
  for (const SurvivalStep& step : kaplan_meier(survival))
    hazards[step.time] = sum += static_cast<double>(step.events) / static_cast<double>(step.at_risk);
  Numbers residuals;
  for (size_t i = 0; i < survival.times.size(); ++i)
    residuals.push_back((survival.events[i] ? 1 : 0) - hazards[survival.times[i]]);
  return residuals;
}

void standardise(Features& features, const Model& model) {
  const Numbers& centres = model.arrays.at("centres").values;
  const Numbers& units = model.arrays.at("units").values;
  for (size_t j = 0; j < features.size(); ++j) {
    for (double& value : features[j])
      value = std::isnan(value) || units.at(j) == 0 ? 0 : (value - centres.at(j)) / units.at(j);
  }
}

// Scaled to a mean of 1, so that the ridge means the same under any class weights.
Numbers sample_weights(const Outcomes& outcomes, const Setting& option) {
  const Numbers by_class = class_weights(option, outcomes);
  if (by_class.empty()) return {};
  Numbers weights;
  for (const double value : outcomes.values) weights.push_back(by_class[static_cast<size_t>(value)]);
  const double typical = mean(weights);
  for (double& weight : weights) weight /= typical;
  return weights;
}

}  // namespace

MethodInfo describe_regression(std::string name, std::string summary, OptionSpecs own_options) {
  own_options.push_back(
      {"ridge", OptionKind::number, "1", "penalty on the standardised slopes: 1 / C of scikit-learn", 1e-6});
  own_options.push_back(class_weights_option());
  return {.name = std::move(name),
          .summary = std::move(summary),
          .options = std::move(own_options),
          .outcomes = kAllButProfiles,
          .is_baseline = true};
}

std::vector<Numbers> responses_of(const Outcomes& outcomes) {
  const OutcomeType& type = outcomes.type;
  if (type.is_survival()) return {martingale_residuals(survival_of(outcomes.values))};
  std::vector<Numbers> responses(type.outputs().size(), outcomes.values);
  for (size_t k = 0; k < responses.size() && type.has_classes(); ++k) {
    for (double& value : responses[k]) value = value == static_cast<double>(type.class_of_output(k)) ? 1 : 0;
  }
  return responses;
}

Model fit_samples(Features features, const Outcomes& outcomes, const Setting& options) {
  Model model;
  Array& centres = model.arrays["centres"];
  Array& units = model.arrays["units"];
  for (Numbers known : features) {
    std::erase_if(known, [](double value) { return std::isnan(value); });
    centres.values.push_back(mean(known));
    units.values.push_back(std::sqrt(variance(known)));
  }
  standardise(features, model);
  const RegressionOptions regression{link_for(outcomes.type), options.at("ridge").as_number(),
                                     sample_weights(outcomes, options.at("class_weights"))};
  Array& slopes = model.arrays["slopes"];
  for (const Numbers& response : responses_of(outcomes)) {
    const LinearFit fit = fit_regression(features, response, regression);
    model.arrays["intercepts"].values.push_back(fit.intercept);
    slopes.values.append_range(fit.slopes);
  }
  slopes.shape = {outcomes.type.outputs().size(), features.size()};
  return model;
}

Prediction predict_samples(const Model& model, Features features, size_t samples, const OutcomeType& type) {
  standardise(features, model);
  Prediction prediction;
  Numbers totals(samples);
  for (size_t k = 0; k < type.outputs().size(); ++k) {
    LinearFit fit{model.arrays.at("intercepts").values.at(k), {}};
    for (size_t j = 0; j < features.size(); ++j)
      fit.slopes.push_back(model.arrays.at("slopes").values.at(k * features.size() + j));
    const Numbers& scores =
        prediction.sample_scores.emplace_back(predict_regression(fit, link_for(type), features, samples));
    std::transform(totals.begin(), totals.end(), scores.begin(), totals.begin(), std::plus());
  }
  if (type.kind != OutcomeKind::several_classes) return prediction;
  for (Numbers& scores : prediction.sample_scores)
    std::transform(scores.begin(), scores.end(), totals.begin(), scores.begin(), std::divides());
  return prediction;
}

}  // namespace phenoproof::baselines
