// A method of one's own, in a program that is otherwise phenoproof. See docs/own-methods.md.

#include "app/command_line.hpp"
#include "harness/study/method_parts.hpp"

using namespace phenoproof;

// Weighs each gene by how far its mean in the positive class's cells lies above that in the others.
class MeanDifference : public Method {
 public:
  MethodInfo info() const override {
    return {.name = "mean_difference",
            .summary = "each cell's position along the line between the classes' means",
            .options = {variable_genes_option()},
            .outcomes = {OutcomeKind::two_classes},
            .emits = {.genes = true, .raw_scores = true}};
  }

  InputNeeds needs(const Setting& options) const override {
    return {.expression = PreprocessingOptions{.variable_genes = options.at("variable_genes").as_count()},
            .seed = false};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& /*options*/,
            const FitContext& /*context*/) const override {
    const std::vector<bool> positive = outcomes.positives();
    const double positives = static_cast<double>(std::ranges::count(positive, true));
    const double negatives = static_cast<double>(positive.size()) - positives;
    std::vector<double> weights(input.genes.size());
    for (size_t cell = 0; cell < positive.size(); ++cell) {
      const std::vector<float> values = input.matrix.dense_row(cell);
      for (size_t gene = 0; gene < weights.size(); ++gene)
        weights[gene] += values[gene] / (positive[cell] ? positives : -negatives);
    }
    return {.arrays = {{"weights", {{}, weights}}}, .genes = strongest_genes(input.genes, weights, 0)};
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    const std::vector<double>& weights = model.arrays.at("weights").values;
    std::vector<double> scores;
    for (size_t cell = 0; cell < input.samples.size(); ++cell)
      scores.push_back(
          std::inner_product(weights.begin(), weights.end(), input.matrix.dense_row(cell).begin(), 0.0));
    Prediction prediction{.cutoff = 0};
    add_cell_scores(scores, input, prediction);
    return prediction;
  }
};

int main(int argc, char** argv) {
  return run_command_line(argc, argv, {.methods = {std::make_shared<MeanDifference>()}});
}
