#include <cmath>

#include "harness/expression/moments.hpp"
#include "harness/numerics/ordinal_lasso.hpp"
#include "harness/study/method_parts.hpp"
#include "methods/state_axis/penalised_parts.hpp"
#include "methods/state_axis/state_axis.hpp"

namespace phenoproof {
namespace {

// Folds with under this many patients would each lose whole states.
constexpr size_t kFewestPatientsOfState = 3;

Indices draw_cells(const Numbers& ranks, const Setting& most, const Random& random) {
  if (most.is_word("all")) return all_indices(ranks.size());
  Indices drawn;
  for (const double rank : distinct(ranks)) {
    const Indices own = indices_where(ranks.size(), [&](size_t cell) { return ranks[cell] == rank; });
    append(drawn, pick(own, random.child(rank).subset(own.size(), most.as_count())));
  }
  return distinct(drawn);
}

bool can_split_patients(const MethodInput& input, const Numbers& ranks) {
  std::map<double, Indices> patients;
  for (size_t cell = 0; cell < ranks.size(); ++cell) patients[ranks[cell]].push_back(input.patients[cell]);
  return std::ranges::all_of(
      patients, [](const auto& state) { return distinct(state.second).size() >= kFewestPatientsOfState; });
}

// For each rank from 1 but the last, the score above which a higher one is likelier. The call never falls as
// the score rises.
Numbers call_thresholds(const Numbers& cuts, const Numbers& ranks) {
  Numbers thresholds;
  for (size_t rank = 1; static_cast<double>(rank) < ranks.back(); ++rank) {
    double low = quantile(cuts, 0) - 30;
    double high = quantile(cuts, 1) + 30;
    for (int halving = 0; halving < 60; ++halving) {
      const double middle = (low + high) / 2;
      (ranks[likeliest_state(middle, cuts)] > static_cast<double>(rank) ? high : low) = middle;
    }
    thresholds.push_back(low);
  }
  return thresholds;
}

class Psupertime : public Method {
 public:
  MethodInfo info() const override {
    using enum OptionKind;
    OptionSpec variable = variable_genes_option();
    variable.default_value = "3000";
    return {
        .name = "psupertime",
        .summary = "an L1-penalised ordinal regression that places each cell along ordered states",
        .options = {variable,
                    {"min_share", number, "0.01", "of the cells that a gene must exceed zero in", 0, 1},
                    {"cells_per_state", count, "all", "drawn for training", 2, 1e15, {"all"}},
                    inner_folds_option(5),
                    {"folds_of",
                     word,
                     "auto",
                     "auto: patients, if every state has three",
                     0,
                     0,
                     {"auto", "patients", "cells"}},
                    {"penalty",
                     word,
                     "one_error",
                     "the largest within its own standard error of the least loss, or that of the minimum",
                     0,
                     0,
                     {"one_error", "minimum"}}},
        .outcomes = {OutcomeKind::ordered},
        .emits = {.genes = true, .figures = {"penalty"}, .raw_scores = true}};
  }

  InputNeeds needs(const Setting& options) const override {
    const Names columns = fold_columns(options);
    return {.expression = PreprocessingOptions{options.at("variable_genes").as_count(), false},
            .columns = columns,
            .seed = columns.empty() || !options.at("cells_per_state").is_word("all"),
            .columns_only_to_fit = true};
  }

  Estimate estimate(const ProblemSize& size, const Setting& /*options*/) const override {
    return {0.02 + 4e-7 * size.stored, 1e7 + 24 * size.stored};
  }

  Model fit(const MethodInput& input, const Outcomes& outcomes, const Setting& options,
            const FitContext& context) const override {
    const Numbers states = distinct(outcomes.values);
    const bool by_patient = options.at("folds_of").is_word("auto")
                                ? can_split_patients(input, outcomes.values)
                                : options.at("folds_of").is_word("patients");
    const Indices cells =
        draw_cells(outcomes.values, options.at("cells_per_state"), context.random.child("cells"));
    const Indices folds =
        inner_folds(input, outcomes, by_patient ? input.patients : all_indices(input.patients.size()),
                    options, context.random.child("folds"));
    Indices ranks;
    for (const uint32_t cell : cells)
      ranks.push_back(
          static_cast<uint32_t>(std::ranges::lower_bound(states, outcomes.values[cell]) - states.begin()));

    const Matrix matrix = stored(by_gene_name(input).select_rows(cells));
    const ColumnMoments moments = column_moments(matrix);
    const double fewest = options.at("min_share").as_number() * static_cast<double>(cells.size());
    const Indices genes = indices_where(matrix.columns(), [&](size_t j) {
      return static_cast<double>(moments.stored[j]) > fewest && moments.variances[j] > 0;
    });
    if (genes.empty()) return {.status = "no_variable_genes"};
    const OrdinalLassoFit fit = fit_ordinal_lasso(
        matrix.select_columns(genes), ranks, pick(folds, cells),
        {options.at("penalty").is_word("minimum") ? PenaltyRule::minimum : PenaltyRule::own_error});

    Model model{.arrays = {{"columns", {{}, {genes.begin(), genes.end()}}},
                           {"means", {{}, fit.model.means}},
                           {"deviations", {{}, fit.model.deviations}},
                           {"coefficients", {{}, fit.model.coefficients}},
                           {"cuts", {{}, fit.model.cuts}},
                           {"states", {{}, states}}},
                .names = {{"status", {fit.converged ? "" : "not_converged"}}},
                .figures = {{"penalty", fit.curve.penalties[fit.chosen]}},
                .genes = strongest_genes(pick(distinct(input.genes), genes), fit.model.coefficients, 0)};
    if (context.detailed) describe_losses(fit.curve, fit.chosen, model);
    return model;
  }

  Prediction predict(const Model& model, const MethodInput& input,
                     const OutcomeType& /*type*/) const override {
    const auto array = [&](const char* name) -> const Numbers& { return model.arrays.at(name).values; };
    const Indices columns(array("columns").begin(), array("columns").end());
    if (columns.empty() || distinct(columns).back() >= input.genes.size() ||
        array("states").size() != array("cuts").size() + 1 ||
        distinct(std::vector{columns.size(), array("means").size(), array("deviations").size(),
                             array("coefficients").size()})
                .size() > 1)
      throw InputError("the model is damaged.");
    Prediction prediction{.status = model.names.at("status").at(0),
                          .thresholds = call_thresholds(array("cuts"), array("states"))};
    add_cell_scores(
        ordinal_scores({array("means"), array("deviations"), array("coefficients"), array("cuts")},
                       by_gene_name(input).select_columns(columns)),
        input, prediction);
    return prediction;
  }
};

}  // namespace

std::shared_ptr<const Method> psupertime_method() { return std::make_shared<Psupertime>(); }

}  // namespace phenoproof
