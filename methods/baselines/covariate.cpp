#include <cmath>

#include "harness/data/number_reader.hpp"
#include "methods/baselines/baselines.hpp"
#include "methods/baselines/sample_regression.hpp"

namespace phenoproof::baselines {
namespace {

// Each sample's mean of the column or, if it has `levels`, its share of each.
Features sample_means(const MethodInput& input, const Names& levels) {
  const auto& [name, column] = *input.columns.begin();
  Features features;
  for (const Numbers& by_cell : as_predictors(column, levels, fmt::format("column '{}'", name))) {
    std::vector<Numbers> by_sample(input.sample_count);
    for (size_t cell = 0; cell < by_cell.size(); ++cell)
      by_sample[input.samples[cell]].push_back(by_cell[cell]);
    Numbers& means = features.emplace_back();
    for (const Numbers& values : by_sample) means.push_back(mean(values));
  }
  return features;
}

class Covariate : public Method {
 public:
  MethodInfo info() const override {
    return describe_regression("covariate", "regression on one metadata column",
                               {{"column", OptionKind::column, "", "numbers or categories"}});
  }

  InputNeeds needs(const Setting& options) const override {
    return {.columns = {options.at("column").text}, .seed = false, .columns_are_predictors = true};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& /*context*/) const override {
    const Names levels = categories_of(input.columns.begin()->second);
    Model model = fit_samples(sample_means(input, levels), sample_outcomes(input, outcomes), options);
    model.names["levels"] = levels;
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input, const OutcomeType& type) const override {
    const Features features = sample_means(input, model.names.at("levels"));
    Prediction prediction = predict_samples(model, features, input.sample_count, type);
    // A sample without a value, or of a category that training never saw, has no score.
    for (size_t sample = 0; sample < input.sample_count; ++sample) {
      const auto known = [&](const Numbers& feature) {
        return model.names.at("levels").empty() ? !std::isnan(feature[sample]) : feature[sample] > 0;
      };
      if (std::ranges::any_of(features, known)) continue;
      for (Numbers& scores : prediction.sample_scores) scores[sample] = kMissing;
    }
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> covariate() { return std::make_shared<Covariate>(); }

}  // namespace phenoproof::baselines
