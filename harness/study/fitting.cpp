#include "harness/study/fitting.hpp"

#include <cmath>

namespace phenoproof {
namespace {

MethodInput make_input(const Cells& cells, const Fitted& fitted, const Matrix& matrix) {
  const Column samples = cells.cohort->samples.select(cells.rows);
  MethodInput input{.matrix = matrix,
                    .genes = fitted.preprocessing.genes,
                    .samples = samples.codes(),
                    .patients = cells.cohort->patients.select(cells.rows).codes(),
                    .sample_count = samples.levels().size()};
  for (const std::string& name : fitted.columns)
    input.columns[name] = cells.cohort->metadata.at(name).select(cells.rows);
  return input;
}

void restore_class_order(const OutcomeType& learned, const OutcomeType& wanted, Prediction& prediction) {
  if (learned.classes == wanted.classes) return;
  Indices order;
  for (const std::string& name : wanted.classes)
    order.push_back(static_cast<uint32_t>(*position_of(learned.classes, name)));
  const Indices position = invert(order, order.size());
  for (int16_t& label : prediction.labels) {
    if (label != kRejected) label = static_cast<int16_t>(position[static_cast<size_t>(label)]);
  }
  if (wanted.kind == OutcomeKind::two_classes) return;
  prediction.sample_scores = pick(prediction.sample_scores, order);
  if (!prediction.cell_scores.empty()) prediction.cell_scores = pick(prediction.cell_scores, order);
}

}  // namespace

Fitted fit_cells(const Method& method, const Setting& options, const Cells& offered,
                 const Preprocessing& preprocessing, const Outcomes& outcomes, const FitContext& context) {
  const Cells cells = offered.select(
      indices_where(offered.size(), [&](size_t i) { return !std::isnan(outcomes.values[offered.rows[i]]); }));
  const InputNeeds needs = method.needs(options);
  Fitted fitted{.preprocessing = preprocessing,
                .columns = needs.columns,
                .pooled = needs.pseudobulk,
                .type = outcomes.type};
  const Outcomes known{outcomes.type, pick(outcomes.values, cells.rows)};
  if (distinct(known.values).size() < std::max<size_t>(2, known.type.classes.size())) {
    fitted.status = "class_missing_in_training";
  } else if (needs.expression && preprocessing.genes.empty()) {
    fitted.status = "no_variable_genes";
  } else {
    const Matrix matrix = preprocess(cells, preprocessing, ScaleBy::training).matrix;
    fitted.model = method.fit(make_input(cells, fitted, matrix), known, options, context);
  }
  return fitted;
}

Scored score_cells(const Method& method, const Fitted& fitted, const Cells& cells, const Cells& input,
                   const ScoringOptions& options) {
  Scored scored{.rows = cells.rows,
                .samples = distinct(pick(cells.cohort->samples.codes(), input.rows)),
                .model_genes = fitted.preprocessing.genes.size(),
                .status = fitted.status,
                .figures = fitted.model.figures,
                .genes = fitted.model.genes};
  if (!fitted.status.empty() || cells.size() == 0) return scored;
  const Preprocessed prepared = preprocess(input, fitted.preprocessing, options.scale_by);
  scored.missing_genes = prepared.missing_genes;
  MethodInput given = make_input(input, fitted, prepared.matrix);
  given.other_cohort = options.other_cohort;
  scored.prediction = method.predict(fitted.model, given, fitted.type);
  restore_class_order(fitted.type, options.type, scored.prediction);
  return scored;
}

}  // namespace phenoproof
