#include <cmath>

#include "harness/numerics/correlation.hpp"
#include "harness/study/method_parts.hpp"
#include "methods/baselines/baselines.hpp"
#include "methods/baselines/sample_regression.hpp"

namespace phenoproof::baselines {
namespace {

Features by_gene(const Matrix& matrix, const MethodInput& input) {
  Features genes(matrix.columns(), Numbers(input.sample_count));
  for (size_t row = 0; row < matrix.rows(); ++row) {
    const std::vector<float> values = matrix.dense_row(row);
    for (size_t j = 0; j < genes.size(); ++j) genes[j][input.samples[row]] = values[j];
  }
  return genes;
}

// Ranking by correlation is ranking by the t statistic.
Indices most_associated(const Features& genes, const Names& names, const Outcomes& outcomes, size_t count) {
  Numbers strengths(genes.size());
  for (const Numbers& response : responses_of(outcomes)) {
    const Numbers correlations = pearson_with_each(genes, response);
    for (size_t j = 0; j < genes.size(); ++j)
      strengths[j] = std::fmax(strengths[j], std::abs(correlations[j]));
  }
  Indices order = order_by(genes.size(),
                           [&](uint32_t j) { return std::pair(-strengths[j], std::string_view(names[j])); });
  order.resize(std::min(count, order.size()));
  return order;
}

class PseudobulkLogistic : public Method {
 public:
  MethodInfo info() const override {
    MethodInfo declared = describe_regression(
        "pseudobulk_logistic", "ridge regression on the pseudobulk genes that differ most with the outcome",
        {variable_genes_option(),
         {"top_genes", OptionKind::count, "50", "of those, how many are chosen by t statistic", 1}});
    declared.emits.genes = true;
    return declared;
  }

  InputNeeds needs(const Setting& options) const override {
    return {.expression = PreprocessingOptions{.variable_genes = options.at("variable_genes").as_count()},
            .pseudobulk = true,
            .seed = false};
  }

  Model fit(const MethodInput& input, const Outcomes& by_row, const Setting& options,
            const FitContext& /*context*/) const override {
    const Outcomes outcomes = sample_outcomes(input, by_row);
    const Features genes = by_gene(input.matrix, input);
    const Indices chosen = most_associated(genes, input.genes, outcomes, options.at("top_genes").as_count());
    Model model = fit_samples(pick(genes, chosen), outcomes, options);
    model.arrays["chosen"].values.assign_range(chosen);
    // With several classes, a gene's weight is its strongest slope.
    Numbers weights(chosen.size());
    const Numbers& slopes = model.arrays.at("slopes").values;
    for (size_t k = 0; k < slopes.size(); ++k) {
      if (std::abs(slopes[k]) > std::abs(weights[k % chosen.size()])) weights[k % chosen.size()] = slopes[k];
    }
    model.genes = strongest_genes(pick(input.genes, chosen), weights, 0);
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input, const OutcomeType& type) const override {
    const Indices columns = all_indices(input.genes.size());
    Indices chosen;
    for (const double position : model.arrays.at("chosen").values)
      chosen.push_back(columns.at(static_cast<size_t>(position)));
    return predict_samples(model, by_gene(input.matrix.select_columns(chosen), input), input.sample_count,
                           type);
  }
};

}  // namespace

std::shared_ptr<const Method> pseudobulk_logistic() { return std::make_shared<PseudobulkLogistic>(); }

}  // namespace phenoproof::baselines
