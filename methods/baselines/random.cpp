#include "methods/baselines/baselines.hpp"

namespace phenoproof::baselines {
namespace {

class RandomScores : public Method {
 public:
  MethodInfo info() const override {
    return {.name = "random",
            .summary = "uniform random scores: what chance looks like on these samples",
            .outcomes = kAllButProfiles,
            .is_baseline = true};
  }

  InputNeeds needs(const Setting& /*options*/) const override { return {}; }

  Model fit(const MethodInput& /*input*/, const Outcomes& outcomes, const Setting& /*options*/,
            const FitContext& context) const override {
    const auto [least, most] = std::ranges::minmax_element(outcomes.values);
    const std::vector<double> range =
        outcomes.type.has_classes() ? std::vector{0.0, 1.0} : std::vector{*least, *most};
    return {.arrays = {{"range", {{2}, range}}}, .names = {{"stream", {context.random.name().hex()}}}};
  }

  Prediction predict(const Model& model, const MethodInput& input, const OutcomeType& type) const override {
    // The samples' sizes tell one cohort from another.
    Random stream(hash_of(model.names.at("stream"), input.samples));
    const std::vector<double>& range = model.arrays.at("range").values;
    Prediction prediction{.sample_scores =
                              std::vector(type.outputs().size(), std::vector<double>(input.sample_count))};
    for (std::vector<double>& scores : prediction.sample_scores) {
      for (double& score : scores) score = range.at(0) + (range.at(1) - range.at(0)) * stream.uniform();
    }
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> random() { return std::make_shared<RandomScores>(); }

}  // namespace phenoproof::baselines
