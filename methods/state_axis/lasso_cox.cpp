#include <cmath>

#include "harness/expression/gene_matching.hpp"
#include "harness/numerics/cox.hpp"
#include "harness/numerics/lasso_cox.hpp"
#include "harness/study/gene_levels.hpp"
#include "harness/study/gene_score.hpp"
#include "harness/study/method_parts.hpp"
#include "harness/study/survival_spec.hpp"
#include "methods/state_axis/penalised_parts.hpp"
#include "methods/state_axis/state_axis.hpp"

namespace phenoproof {
namespace {

constexpr size_t kMostPathsListed = 200;

Indices screen_genes(const std::vector<Numbers>& levels, const Survival& survival, double max_p) {
  if (max_p >= 1) return all_indices(levels.size());
  const std::vector<CoxEffect> effects = screen_cox(levels, survival);
  // A gene that orders the events perfectly has no finite effect, and so no Wald test.
  return indices_where(levels.size(), [&](size_t j) {
    return std::isnan(effects[j].p) ? std::abs(concordance(survival, levels[j]) - 0.5) > 0.25
                                    : effects[j].p < max_p;
  });
}

std::vector<Indices> screen_in_folds(const std::vector<Numbers>& levels, const Survival& survival,
                                     const Indices& folds, double max_p) {
  std::vector<Indices> screened;
  for (const uint32_t fold : distinct(folds)) {
    const Indices others = indices_where(folds.size(), [&](size_t i) { return folds[i] != fold; });
    std::vector<Numbers> own;
    for (const Numbers& gene : levels) own.push_back(pick(gene, others));
    screened.push_back(screen_genes(own, survival.select(others), max_p));
  }
  return screened;
}

// The genes come in the order in which they enter.
void describe_path(const LassoCoxPath& path, size_t chosen, const Names& names, Model& model) {
  Indices entered;
  for (const Numbers& coefficients : path.coefficients) {
    for (uint32_t j = 0; j < names.size() && entered.size() < kMostPathsListed; ++j) {
      if (coefficients[j] != 0 && !std::ranges::contains(entered, j)) entered.push_back(j);
    }
  }
  for (const uint32_t j : entered) {
    for (size_t k = 0; k < path.penalties.size(); ++k)
      model.details.push_back(
          {"coefficients", names[j], "weight", path.coefficients[k][j], std::log10(path.penalties[k])});
  }
  if (!entered.empty())
    model.details.push_back({"coefficients", "", "chosen", kMissing, std::log10(path.penalties[chosen])});
}

class LassoCox : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    return {.name = "lasso_cox",
            .summary =
                "a risk score of samples from an L1-penalised Cox model of screened genes, with Breslow's "
                "rule for tied times",
            .options = {{"genes", genes, "all", "the candidates", 0, 0, {"all"}},
                        {"screen_p", number, "0.1", "of a gene's own Cox model; 1 keeps all", 0, 1},
                        {"screen",
                         word,
                         "inside",
                         "each fold that chooses the penalty, or outside them as published",
                         0,
                         0,
                         {"inside", "outside"}},
                        inner_folds_option(10),
                        {"penalty",
                         word,
                         "minimum",
                         "of the loss, or the largest within one standard error",
                         0,
                         0,
                         {"minimum", "one_error"}},
                        {"standardise",
                         word,
                         "cohort",
                         "another cohort by its own means and deviations, or by the training ones",
                         0,
                         0,
                         {"cohort", "training"}}},
            .outcomes = {OutcomeKind::survival},
            .emits = {.genes = true,
                      .figures = {"gene_coverage", "candidates", "screened", "penalty"},
                      .raw_scores = true}};
  }

  InputNeeds needs(const Setting& options) const override {
    const Names columns = fold_columns(options);
    return {.columns = columns,
            .whole = WholeMatrix::alone,
            .seed = columns.empty(),
            .takes_features = true,
            .by_sample = true,
            .columns_only_to_fit = true};
  }

  Estimate estimate(const ProblemSize& size, const Setting& options) const override {
    const double genes = options.at("genes").is_word("all")
                             ? size.genes
                             : std::max(50.0, static_cast<double>(options.at("genes").items.size()));
    return {2e-6 * size.cells * genes, 64 * size.cells * genes};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    // By name, so that the order of the genes cannot move the last digits.
    Indices columns = columns_of(input, options.at("genes"));
    columns = pick(columns, order_of(pick(input.genes, columns)));
    if (columns.empty()) return {.status = kTooFewGenes};
    std::vector<Numbers> levels = sample_levels(input, columns);
    const Scaling scaling = standardise_levels(levels);
    const Survival survival = survival_of(sample_outcomes(input, outcomes).values);
    const Indices folds = pick(inner_folds(input, outcomes, input.patients, options, context.random),
                               invert(input.samples, input.sample_count));

    const double max_p = options.at("screen_p").as_number();
    LassoCoxOptions allowed{screen_genes(levels, survival, max_p)};
    if (options.at("screen").is_word("inside") && max_p < 1)
      allowed.fold_predictors = screen_in_folds(levels, survival, folds, max_p);
    const LassoCoxPath path = fit_lasso_cox(levels, survival, allowed);
    const LossCurve curve = cross_validate_lasso_cox(levels, survival, folds, path.penalties, allowed);
    const size_t chosen = curve.choose(options.at("penalty").is_word("minimum") ? PenaltyRule::minimum
                                                                                : PenaltyRule::one_error);

    const Numbers& weights = path.coefficients[chosen];
    const Indices kept = indices_where(weights.size(), [&](size_t j) { return weights[j] != 0; });
    const Names names = symbols_of(input, columns);
    Model model{
        .arrays = {{"weights", {{}, pick(weights, kept)}},
                   {"means", {{}, pick(scaling.means, kept)}},
                   {"deviations", {{}, pick(scaling.deviations, kept)}}},
        .names = {{"genes", pick(names, kept)},
                  {"standardise", {options.at("standardise").text}},
                  {"status", {path.converged ? "" : "not_converged"}}},
        .figures = {{"candidates", columns.size()},
                    {"screened", allowed.predictors->size()},
                    {"penalty", std::isfinite(path.penalties[chosen]) ? path.penalties[chosen] : kMissing}},
        .genes = strongest_genes(names, weights, 0)};
    if (context.detailed) describe_losses(curve, chosen, model);
    if (context.detailed) describe_path(path, chosen, names, model);
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    const Names& genes = model.names.at("genes");
    const Indices columns = match_genes({genes}, input.known_as);
    Prediction prediction = with_coverage(genes, columns, 0.5);
    if (!prediction.status.empty()) return prediction;
    std::vector<Numbers> levels = sample_levels(input, columns);
    const bool alone = input.stand_alone && model.names.at("standardise").at(0) == "cohort";
    if (alone) standardise_levels(levels);
    if (alone)
      prediction.notes.emplace_back(
          "Its genes are standardised on its own samples, so each score depends on the others.");
    Numbers& scores = prediction.sample_scores.emplace_back(input.sample_count);
    for (const uint32_t j : indices_where(genes.size(), [&](size_t k) { return columns[k] != kAbsent; })) {
      const double centre = alone ? 0 : model.arrays.at("means").values.at(j);
      const double weight =
          model.arrays.at("weights").values.at(j) / (alone ? 1 : model.arrays.at("deviations").values.at(j));
      for (size_t i = 0; i < scores.size(); ++i) scores[i] += weight * (levels[j][i] - centre);
    }
    prediction.cutoff = 0;
    prediction.status = model.names.at("status").at(0);
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> lasso_cox_method() { return std::make_shared<LassoCox>(); }

}  // namespace phenoproof
