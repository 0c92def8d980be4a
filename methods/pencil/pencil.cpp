#include "methods/pencil/pencil.hpp"

#include "harness/numerics/ranks.hpp"
#include "harness/study/method_parts.hpp"
#include "methods/pencil/fit.hpp"
#include "methods/pencil/parameters.hpp"

namespace phenoproof {
namespace {

pencil::FitOptions fit_options(const Setting& options, const Outcomes& outcomes) {
  const Setting& cost = options.at("c");
  return {.training = {.learning_rate = options.at("learning_rate").as_number(),
                       .lambda_l1 = options.at("lambda_l1").as_number(),
                       .lambda_l2 = options.at("lambda_l2").as_number(),
                       .dropout = options.at("dropout").as_number()},
          .cost = cost.is_word("search") ? std::nullopt : std::optional(cost.as_number()),
          .warm_up_steps = options.at("warm_up_steps").as_count(),
          .steps = options.at("steps").as_count(),
          .shuffle_rate = options.at("shuffle_rate").as_number(),
          .shortcuts = options.at("shortcuts").as_flag(),
          .class_weights = class_weights(options.at("class_weights"), outcomes)};
}

// The outcome's mean, and the shift and unit of the targets that the network is trained on.
struct OutcomeScale {
  double mean;
  double shift;
  double unit;
};

OutcomeScale outcome_scale(const Outcomes& outcomes, bool standardise) {
  const double centre = mean(outcomes.values);
  if (!standardise || outcomes.type.has_classes()) return {centre, 0, 1};
  return {centre, centre, std::sqrt(variance(outcomes.values))};
}

void softmax(std::span<float> outputs) {
  const float largest = std::ranges::max(outputs);
  float total = 0;
  for (float& output : outputs) total += output = std::exp(output - largest);
  for (float& output : outputs) output /= total;
}

class Pencil : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {
        .name = "pencil",
        .summary = "learning with rejection: labels the cells that predict the outcome and rejects the rest",
        .options = {variable_genes_option(),
                    class_weights_option(),
                    {"c", number, "search", "the cost of rejecting a cell", 0, 1e15, {"search"}},
                    {"shortcuts", flag, "true",
                     "shed units that have died, skip closed genes, and end settled trials"},
                    {"shuffle_rate", number, "0.3333333333333333",
                     "share of the labels shuffled in the search", 0, 1},
                    {"lambda_l1", number, "1e-5", "L1 penalty on the gene gates"},
                    {"lambda_l2", number, "1e-3", "weight decay of the predictor"},
                    {"learning_rate", number, "0.01", "Adam's base rate", 1e-9, 1},
                    {"warm_up_steps", count, "500", "steps without rejection (classes only)"},
                    {"steps", count, "500", "steps with rejection", 1},
                    {"dropout", number, "0.2", "of the regression predictor", 0, 0.9},
                    {"standardise_outcome", flag, "false", "regress on the outcome's z-score"},
                    {"gene_threshold", number, "0.1",
                     "a gene is chosen if its gate is further than this from 0"}},
        .outcomes = kClassesAndValues,
        .emits = {.cell_labels = true, .genes = true, .figures = {"rejection_cost"}}};
  }

  InputNeeds needs(const Setting& options) const override {
    return {PreprocessingOptions{.variable_genes = options.at("variable_genes").as_count()}};
  }

  Estimate estimate(const ProblemSize& size, const Setting& options) const override {
    const double branches = size.has_classes ? 1 : 2;
    const double step = branches * (16e-9 * size.stored + 0.3e-6 * size.cells + 0.25e-6 * size.genes);
    const double trials = options.at("shortcuts").as_flag() ? 2 : 7;
    return {step * options.at("steps").as_number() * (options.at("c").is_word("search") ? 1.1 + trials : 1.1),
            28 * size.stored + branches * (1e3 * size.cells + 8e3 * size.genes)};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    const OutcomeScale scale = outcome_scale(outcomes, options.at("standardise_outcome").as_flag());
    std::vector<float> targets;
    for (const double value : outcomes.values)
      targets.push_back(static_cast<float>((value - scale.shift) / scale.unit));
    const pencil::FitResult result =
        pencil::fit(input.matrix, targets, fit_options(options, outcomes), context.random, context.report);

    Model model{.arrays = pencil::to_arrays(result.network), .figures = {{"rejection_cost", result.cost}}};
    for (const auto& [symbol, array] : model.arrays) {
      if (!std::ranges::all_of(array.values, [](double value) { return std::isfinite(value); }))
        throw std::runtime_error("training diverged; lower 'learning_rate', or set 'standardise_outcome'");
    }
    model.genes =
        strongest_genes(input.genes, model.arrays.at("g").values, options.at("gene_threshold").as_number());
    if (!outcomes.type.has_classes())
      model.arrays["outcome_mean_shift_unit"] = {{3}, {scale.mean, scale.shift, scale.unit}};
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input, const OutcomeType& type) const override {
    const size_t classes = type.classes.size();
    pencil::Outputs outputs =
        evaluate(pencil::from_arrays(model.arrays, input.genes.size(), classes), input.matrix);
    const std::vector<double> scale =
        classes > 0 ? std::vector{0.0, 0.0, 1.0} : model.arrays.at("outcome_mean_shift_unit").values;
    Prediction prediction{.confidences = outputs.confidences};
    if (const auto cost = model.figures.find("rejection_cost");
        cost != model.figures.end() && cost->second == 0) {
      prediction.notes.emplace_back(
          "Its c is 0, so rejecting a cell costs nothing. The search ends there when the network can learn "
          "shuffled labels, as it can with few cells: lower 'variable_genes', or raise 'lambda_l1'.");
    }
    prediction.cell_scores.resize(type.outputs().size());

    for (size_t cell = 0; cell < outputs.confidences.size(); ++cell) {
      const std::span scores(outputs.predictions.row(cell), std::max<size_t>(classes, 1));
      const auto best = static_cast<int16_t>(std::max_element(scores.begin(), scores.end()) - scores.begin());
      prediction.labels.push_back(outputs.confidences[cell] < 0 ? kRejected : best);
      if (classes > 0) softmax(scores);
      for (size_t k = 0; k < prediction.cell_scores.size(); ++k) {
        prediction.cell_scores[k].push_back(
            static_cast<float>(scale.at(1) + scale.at(2) * scores[type.class_of_output(k)]));
      }
    }
    prediction.sample_scores = score_samples_by_kept_cells(prediction, input, type, scale.at(0));
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> pencil_method() { return std::make_shared<Pencil>(); }

}  // namespace phenoproof
