#include "harness/study/pipeline.hpp"

namespace phenoproof {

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

Pipeline::Pipeline(Graph& graph, Recipe recipe, const Selection& train, const Random& replicate, Keep keep)
    : graph_(graph),
      recipe_(std::move(recipe)),
      train_(train),
      replicate_(replicate),
      stored_(keep == Keep::results),
      needs_(recipe_.method->needs(recipe_.options)),
      options_(std::make_shared<const Setting>(recipe_.options)),

      method_identity_(
          hash_of(recipe_.method->info().name, recipe_.options.canonical(), columns_digest(train))),
      whole_(as_input(source(train), train)),
      training_(as_input(edited(whole_.cells, recipe_.training_edits), train)) {
  const OutcomeType& type = recipe_.outcome_type;
  const Digest identity = hash_of("outcomes", train.cells.cohort->digest, type.kind, type.classes,
                                  type.positive, train.outcomes->values);
  const auto outcomes = [&train, type] {
    return TrainingOutcomes{train.cells.cohort, {type, train.outcomes->values}};
  };
  outcomes_ = edited(graph_.add<TrainingOutcomes>({identity}, outcomes), recipe_.outcome_edits);
}

Step<Cells> Pipeline::source(const Selection& selection) {
  const Cohort& cohort = *selection.cells.cohort;
  return edited(graph_.add<Cells>({hash_of("cells", cohort.name, cohort.digest, selection.cells.rows,
                                           selection.cells.genes)},
                                  [&selection] { return selection.cells; }),
                recipe_.cohort_edits);
}

Pipeline::Input Pipeline::as_input(Step<Cells> cells, const Selection& selection) {
  if (!needs_.pseudobulk && needs_.whole <= WholeMatrix::alone) return {cells, cells};
  const size_t min_cells = needs_.pseudobulk ? 0 : selection.spec->min_cells;
  const auto convert = [pooled = needs_.pseudobulk, whole = needs_.whole, min_cells](const Cells& given) {
    return as_method_input(given, pooled, whole, min_cells);
  };
  return {cells,
          graph_.add<Cells>({hash_of("input", needs_.pseudobulk, needs_.whole, min_cells)}, convert, cells)};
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

Pipeline::Input Pipeline::training_without(const Folds& folds, std::optional<uint32_t> fold) {
  if (!fold) return training_;
  return {split(training_.cells, folds, *fold, false), split(training_.rows, folds, *fold, false)};
}

Step<Scored> Pipeline::source_labels(const Folds& folds, std::optional<uint32_t> fold) {
  if (recipe_.sources.empty()) return graph_.add<Scored>({hash_of("no source")}, [] { return Scored{}; });
  Pipeline source(graph_, recipe_.sources[0], train_, replicate_, stored_ ? Keep::results : Keep::nothing);
  return source.score(source.fit(folds, fold), source.training_without(folds, fold), train_,
                      ScaleBy::training);
}

Step<Fitted> Pipeline::fit(const Folds& folds, std::optional<uint32_t> fold) {
  const Step<Cells> rows = training_without(folds, fold).rows;
  const double share_of_cells = fold ? 1 - 1 / static_cast<double>(folds.count) : 1;
  const std::optional<PreprocessingOptions> expression = needs_.expression;
  const Step<Preprocessing> learned = graph_.add<Preprocessing>(
      {expression ? hash_of("preprocess", expression->variable_genes, expression->standardise)
                  : hash_of("no genes")},
      [expression](const Cells& training) {
        return expression && training.size() > 0 ? learn_preprocessing(training, *expression)
                                                 : Preprocessing{};
      },
      rows);

  const Cohort& cohort = *train_.cells.cohort;
  const auto all_genes = static_cast<double>(cohort.genes.size());
  const double genes = expression ? std::min(all_genes, static_cast<double>(expression->variable_genes))
                       : needs_.reads_matrix() ? all_genes
                                               : 0;
  const double count = share_of_cells * static_cast<double>(needs_.pseudobulk ? cohort.samples.levels().size()
                                                                              : train_.cells.size());
  const double density = needs_.pseudobulk ? 1 : cohort.stored_per_cell / all_genes;
  const Estimate estimate = recipe_.method->estimate(
      {count, genes, count * genes * density, recipe_.outcome_type.has_classes()}, *options_);

  Random random = needs_.seed ? replicate_.child("fit", fold.value_or(kAbsent)) : Random(Digest{});
  if (needs_.seed && recipe_.seed_shift > 0) random = random.child(recipe_.seed_shift);
  // A fold's model is large and serves one prediction, so only that is stored.
  return graph_.add<Fitted>(
      {.identity = hash_of("fit", method_identity_, random.name()),
       .fit = estimate,
       .stored = stored_ && !fold},
      [method = recipe_.method, options = options_, random, has_source = !recipe_.sources.empty()](
          const ReportShare& report, const Cells& training, const Preprocessing& preprocessing,
          const TrainingOutcomes& known, const Scored& source) {
        return fit_cells(*method, *options, training, preprocessing, known.outcomes, {random, report},
                         has_source ? &source : nullptr);
      },
      edited(rows, recipe_.learner_edits), edited(learned, recipe_.gene_edits), outcomes_,
      source_labels(folds, fold));
}

Step<Scored> Pipeline::score(Step<Fitted> fitted, const Input& input, const Selection& selection,
                             ScaleBy scale_by) {
  return graph_.add<Scored>(
      {.identity = hash_of("score", scale_by, columns_digest(selection)), .stored = stored_},
      [method = recipe_.method,
       options = ScoringOptions{recipe_.outcome_type, &selection != &train_, scale_by}](
          const Fitted& model, const Cells& cells, const Cells& rows) {
        return score_cells(*method, model, cells, rows, options);
      },
      fitted, input.cells, input.rows);
}

Step<Fitted> Pipeline::fit_all() { return fit({}, {}); }

Step<Fitted> Pipeline::fit_fold(const Folds& folds, uint32_t fold) { return fit(folds, fold); }

Step<Scored> Pipeline::score_training() { return score(fit_all(), training_, train_, ScaleBy::training); }

Step<Scored> Pipeline::score_fold(const Folds& folds, uint32_t fold) {
  const Input held_out{split(whole_.cells, folds, fold, true), split(whole_.rows, folds, fold, true)};
  return score(fit_fold(folds, fold), held_out, train_, ScaleBy::training);
}

Step<Scored> Pipeline::score_other(Step<Fitted> fitted, const Selection& other, ScaleBy scale_by) {
  return score(fitted, as_input(source(other), other), other, scale_by);
}

}  // namespace phenoproof
