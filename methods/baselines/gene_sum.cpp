
#include "harness/study/gene_levels.hpp"
#include "harness/study/method_parts.hpp"
#include "methods/baselines/baselines.hpp"

namespace phenoproof::baselines {
namespace {

class GeneSum : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {.name = "gene_sum",
            .summary = "each cell's sum of some genes less others, with nothing learned",
            .options = {{"up", genes, "none", "genes that are added", 0, 0, {"none"}},
                        {"down", genes, "none", "genes that are subtracted", 0, 0, {"none"}},
                        {"view", text, kPlainView, "plain is the log-normalised matrix"}},
            .outcomes = kOneScoreKinds,
            .emits = {.figures = {"gene_coverage", "cutoff"}, .raw_scores = true},
            .is_baseline = true,
            .learns = false};
  }

  InputNeeds needs(const Setting& options) const override {
    if (options.at("up").is_word("none") && options.at("down").is_word("none"))
      options.fail("give the genes that are 'up', 'down' or both.");
    InputNeeds needs = needs_of_views({options.at("view").text});
    needs.seed = false;
    return needs;
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& /*context*/) const override {
    Model model{.arrays = {{"cutoff", {{}, {0}}}}, .names = {{"view", {options.at("view").text}}}};
    for (const Setting* side : {&options.at("up"), &options.at("down")}) {
      const Names genes = side->is_word("none") ? Names{} : side->as_names();
      append(model.names["genes"], genes);
      append(model.arrays["signs"].values, Numbers(genes.size(), side->key == "up" ? 1 : -1));
    }
    // Samples' means lie close together, so the cutoff comes from whichever is judged.
    const Prediction own = predict(model, input, outcomes.type);
    if (!own.status.empty()) return model;
    const std::vector<Indices> samples = group_positions(input.samples, input.sample_count);
    const bool by_cell = std::ranges::any_of(samples, [&](const Indices& cells) {
      const Numbers own_values = pick(outcomes.values, cells);
      return quantile(own_values, 0) < quantile(own_values, 1);
    });
    model.arrays["cutoff"].values = {quantile(
        by_cell ? Numbers(own.cell_scores[0].begin(), own.cell_scores[0].end()) : own.sample_scores[0], 0.5)};
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    const Names& genes = model.names.at("genes");
    Prediction prediction = begin_prediction(input, model.names.at("view"), genes);
    if (!prediction.status.empty()) return prediction;
    const std::vector<Numbers> levels = gene_levels(input, model.names.at("view").at(0), genes);
    Numbers sums(input.samples.size());
    for (size_t gene = 0; gene < genes.size(); ++gene) {
      const double sign = model.arrays.at("signs").values.at(gene);
      for (size_t cell = 0; cell < sums.size(); ++cell) sums[cell] += sign * levels[gene][cell];
    }
    add_cell_scores(sums, input, prediction);
    prediction.figures["cutoff"] = prediction.cutoff = model.arrays.at("cutoff").values.at(0);
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> gene_sum() { return std::make_shared<GeneSum>(); }

}  // namespace phenoproof::baselines
