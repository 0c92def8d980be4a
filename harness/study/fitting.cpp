#include "harness/study/fitting.hpp"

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

}  // namespace

Fitted fit_cells(const Method& method, const Setting& options, const Cells& cells,
                 const Preprocessing& preprocessing, const Outcomes& outcomes, const FitContext& context) {
  const InputNeeds needs = method.needs(options);
  Fitted fitted{.preprocessing = preprocessing, .columns = needs.columns, .type = outcomes.type};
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

Scored score_cells(const Method& method, const Fitted& fitted, const Cells& cells, ScaleBy scale_by) {
  Scored scored{.rows = cells.rows,
                .samples = distinct(pick(cells.cohort->samples.codes(), cells.rows)),
                .model_genes = fitted.preprocessing.genes.size(),
                .status = fitted.status,
                .figures = fitted.model.figures,
                .genes = fitted.model.genes};
  if (!fitted.status.empty() || cells.size() == 0) return scored;
  const Preprocessed prepared = preprocess(cells, fitted.preprocessing, scale_by);
  scored.missing_genes = prepared.missing_genes;
  scored.prediction = method.predict(fitted.model, make_input(cells, fitted, prepared.matrix), fitted.type);
  return scored;
}

}  // namespace phenoproof
