#include "harness/study/pipeline.hpp"

namespace phenoproof {

Pipeline::Pipeline(Graph& graph, Recipe recipe, const Selection& train, const Random& replicate)
    : graph_(graph),
      recipe_(std::move(recipe)),
      needs_(recipe_.method->needs(recipe_.options)),
      train_(train),
      replicate_(replicate),
      cells_(source(train)) {
  const Outcomes& outcomes = *train.outcomes;
  const OutcomeType& type = recipe_.outcome_type;
  outcomes_ = graph_.add<Outcomes>(
      {hash_of("outcomes", type.kind, type.classes, type.positive, outcomes.values)}, [&outcomes, type] {
        return Outcomes{type, outcomes.values};
      });
}

Step<Cells> Pipeline::source(const Selection& selection) {
  return graph_.add<Cells>(
      {hash_of("cells", selection.cells.cohort->name, selection.cells.cohort->digest, selection.cells.rows)},
      [&selection] { return selection.cells; });
}

template <class Value>
Step<Value> Pipeline::edited(Step<Value> step, const std::vector<Edit<Value>>& edits) {
  for (const Edit<Value>& edit : edits) {
    const Random random =
        edit.random_purpose.empty() ? Random(Digest{}) : replicate_.child(edit.random_purpose);
    step = graph_.add<Value>(
        {hash_of("edit", edit.description, random.name())},
        [apply = edit.apply, random](const Value& value) { return apply(value, random); }, step);
  }
  return step;
}

Step<Cells> Pipeline::split(Step<Cells> cells, const Folds& folds, uint32_t fold, bool inside) {
  const auto select = [of_patient = folds.of_patient, fold, inside](const Cells& all) {
    return all.select(
        indices_where(all.size(), [&](size_t i) { return (of_patient[all.patient(i)] == fold) == inside; }));
  };
  return graph_.add<Cells>({hash_of("fold", folds.of_patient, fold, inside)}, select, cells);
}

Digest Pipeline::columns_digest(const Selection& selection) const {
  Hasher hasher;
  for (const std::string& name : needs_.columns) {
    const Column& column = selection.cells.cohort->metadata.at(name);
    hasher.add(column.levels()).add(column.codes());
  }
  return hasher.digest();
}

Step<Fitted> Pipeline::fit(Step<Cells> cells, std::optional<uint32_t> fold, double share_of_cells) {
  const std::optional<PreprocessingOptions> expression = needs_.expression;
  const Step<Preprocessing> learned = graph_.add<Preprocessing>(
      {expression ? hash_of("preprocess", expression->variable_genes, expression->standardise)
                  : hash_of("no genes")},
      [expression](const Cells& training) {
        return expression ? learn_preprocessing(training, *expression) : Preprocessing{};
      },
      cells);

  const Cohort& cohort = *train_.cells.cohort;
  const auto all_genes = static_cast<double>(cohort.genes.size());
  const double genes = expression ? std::min(all_genes, static_cast<double>(expression->variable_genes)) : 0;
  const double count = share_of_cells * static_cast<double>(train_.cells.size());
  const Estimate estimate = recipe_.method->estimate(
      {count, genes, count * cohort.stored_per_cell * genes / all_genes, recipe_.outcome_type.has_classes()},
      recipe_.options);

  const MethodInfo info = recipe_.method->info();
  const Random random = info.uses_seed ? replicate_.child("fit", fold.value_or(kAbsent)) : Random(Digest{});
  // A fold's model is large and serves one prediction, so only that is stored.
  return graph_.add<Fitted>(
      {.identity =
           hash_of("fit", info.name, recipe_.options.canonical(), columns_digest(train_), random.name()),
       .fit = estimate,
       .stored = !fold},
      [method = recipe_.method, options = recipe_.options, random](
          const ReportShare& report, const Cells& training, const Preprocessing& preprocessing,
          const Outcomes& outcomes) {
        return fit_cells(*method, options, training, preprocessing, outcomes, {random, report});
      },
      cells, edited(learned, recipe_.gene_edits), outcomes_);
}

Step<Scored> Pipeline::score(Step<Fitted> fitted, Step<Cells> cells, const Selection& selection,
                             ScaleBy scale_by) {
  return graph_.want(graph_.add<Scored>(
      {.identity = hash_of("score", scale_by, columns_digest(selection)), .stored = true},
      [method = recipe_.method, scale_by](const Fitted& model, const Cells& scored) {
        return score_cells(*method, model, scored, scale_by);
      },
      fitted, cells));
}

Step<Fitted> Pipeline::fit_all() { return fit(cells_, {}, 1); }

Step<Scored> Pipeline::score_training() { return score(fit_all(), cells_, train_, ScaleBy::training); }

Step<Scored> Pipeline::score_fold(const Folds& folds, uint32_t fold) {
  const Step<Fitted> fitted =
      fit(split(cells_, folds, fold, false), fold, 1 - 1 / static_cast<double>(folds.count));
  return score(fitted, split(cells_, folds, fold, true), train_, ScaleBy::training);
}

Step<Scored> Pipeline::score_test(const Selection& test) {
  return score(fit_all(), source(test), test, ScaleBy::own_cells);
}

}  // namespace phenoproof
