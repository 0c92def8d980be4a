#include <cmath>

#include "methods/baselines/baselines.hpp"
#include "methods/baselines/sample_regression.hpp"

namespace phenoproof::baselines {
namespace {

// Types under other names would count as absent, and give wrong scores without a word.
void refuse_renamed_types(const std::string& name, const Column& column, const Names& types) {
  Names unseen = column.levels();
  std::erase_if(unseen, [&](const std::string& level) { return position_of(types, level); });
  Names absent = types;
  std::erase_if(absent, [&](const std::string& type) { return position_of(column.levels(), type); });
  const Indices strangers = indices_where(absent.empty() ? 0 : column.size(), [&](size_t cell) {
    return column.missing(cell) || position_of(unseen, column[cell]);
  });
  if (absent.size() == types.size() || (!unseen.empty() && strangers.size() * 20 > column.size())) {
    throw InputError(
        "column '{}' lacks the training types {} and has others: {}. Give each type one name in all cohorts.",
        name, list_some(absent), list_some(unseen));
  }
}

// Centred log ratios, with half a cell added to each type so that an absent one has a log.
Features log_ratios(const MethodInput& input, const Names& types) {
  const auto& [name, column] = *input.columns.begin();
  std::vector<std::optional<size_t>> type_of;
  for (const std::string& level : column.levels()) type_of.push_back(position_of(types, level));
  Features features(types.size(), Numbers(input.sample_count));
  for (size_t cell = 0; cell < column.size(); ++cell) {
    if (!column.missing(cell) && type_of[column.codes()[cell]])
      ++features[*type_of[column.codes()[cell]]][input.samples[cell]];
  }
  // Within one cohort, a held-out patient may well have a cluster of their own.
  if (input.other_cohort) refuse_renamed_types(name, column, types);
  for (size_t sample = 0; sample < input.sample_count; ++sample) {
    double total = 0;
    for (Numbers& type : features) total += type[sample] = std::log(type[sample] + 0.5);
    for (Numbers& type : features) type[sample] -= total / static_cast<double>(features.size());
  }
  return features;
}

class Composition : public Method {
 public:
  MethodInfo info() const override {
    return describe_regression("composition", "ridge regression on the log ratios of a sample's cell types",
                               {{"column", OptionKind::column, "cell_type", "each cell's type or cluster"}});
  }

  InputNeeds needs(const Setting& options) const override {
    return {.columns = {options.at("column").text}, .seed = false};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& /*context*/) const override {
    const Names& types = input.columns.begin()->second.levels();
    if (types.size() < 2)
      options.at("column").fail("the training cells are all of one type, so they have no composition.");
    Model model = fit_samples(log_ratios(input, types), sample_outcomes(input, outcomes), options);
    model.names["types"] = types;
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input, const OutcomeType& type) const override {
    return predict_samples(model, log_ratios(input, model.names.at("types")), input.sample_count, type);
  }
};

}  // namespace

std::shared_ptr<const Method> composition() { return std::make_shared<Composition>(); }

}  // namespace phenoproof::baselines
