#include <numeric>

#include "harness/expression/normalise.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/numerics/four_point_trend.hpp"
#include "harness/study/gene_score.hpp"
#include "harness/study/patient_genes.hpp"
#include "methods/state_axis/state_axis.hpp"

namespace phenoproof {
namespace {

// Each state's mean counts, scaled to a million. The effect is the slope over the gene's mean.
std::vector<GeneEffect> four_point_effects(const MethodInput& input, const Numbers& ranks) {
  std::vector<Indices> states;
  for (const double rank : distinct(ranks))
    states.push_back(indices_where(ranks.size(), [&](size_t cell) { return ranks[cell] == rank; }));
  const Profiles means =
      pooled(is_unlogged(input.scale) ? widened(input.matrix) : linear_values(input.matrix, input.scale),
             states, Pooling::mean);
  std::vector<std::array<double, 4>> levels(means.columns());
  for (size_t state = 0; state < 4; ++state) {
    const Numbers own = means.dense_row(state);
    const double total = std::accumulate(own.begin(), own.end(), 0.0);
    for (size_t gene = 0; gene < own.size(); ++gene) levels[gene][state] = 1e6 * own[gene] / total;
  }
  std::vector<GeneEffect> effects;
  for (uint32_t gene = 0; gene < levels.size(); ++gene) {
    const FourPointTrend trend = four_point_trend(levels[gene]);
    if (trend.call != Trend::none)
      effects.push_back({gene, trend.slope / mean({levels[gene].begin(), levels[gene].end()}), trend.p});
  }
  return effects;
}

class TrendGenes : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {.name = "trend_genes",
            .summary = "the lists of genes that are rising and falling along ordered states",
            .options = {{"protocol",
                         word,
                         "sound",
                         "sound: moderated t on each patient's pseudobulk in each state. published: a "
                         "four-point smoother, which half of all noise passes",
                         0,
                         0,
                         {"sound", "published"}},
                        {"min_cells", count, "10", "of a patient in a state, to count", 1},
                        {"min_share", number, "0.1",
                         "of some state's cells that a gene is detected in, for the test by patients", 0, 1},
                        {"max_p", number, "0.05", "by patients, adjusted by Benjamini-Hochberg", 0, 1}},
            .outcomes = {OutcomeKind::ordered},
            .emits = {
                .genes = true, .figures = {"gene_coverage", "cutoff", "share_of_genes"}, .raw_scores = true}};
  }

  InputNeeds needs(const Setting& /*options*/) const override {
    return {.whole = WholeMatrix::alone, .seed = false};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& /*context*/) const override {
    const bool published = options.at("protocol").is_word("published");
    if (published && distinct(outcomes.values).size() != 4) return {.status = "not_four_states"};
    std::vector<GeneEffect> effects =
        published ? four_point_effects(input, outcomes.values)
                  : test_genes_by_patient(
                        input, all_indices(input.samples.size()), outcomes.values,
                        {options.at("min_cells").as_count(), options.at("min_share").as_number()});
    std::erase_if(effects, [max_p = options.at("max_p").as_number()](const GeneEffect& own) {
      return !(own.p_adjusted < max_p);
    });
    Model model =
        model_of_chosen_genes(input, as_gene_lists(input, effects, "rising", "falling", effects.size()));
    model.figures["share_of_genes"] =
        static_cast<double>(effects.size()) / static_cast<double>(input.genes.size());
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    return predict_gene_score(model, input);
  }
};

}  // namespace

std::shared_ptr<const Method> trend_genes_method() { return std::make_shared<TrendGenes>(); }

}  // namespace phenoproof
