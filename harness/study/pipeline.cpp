#include "harness/study/pipeline.hpp"

#include <cmath>

namespace phenoproof {
namespace {

Cells unseen_among(const Cells& cells, const Cells& training) {
  const Names seen = pick(training.cohort->cells, distinct(training.rows));
  return cells.select(indices_where(cells.size(), [&](size_t i) {
    return !std::binary_search(seen.begin(), seen.end(), cells.cohort->cells[cells.rows[i]]);
  }));
}

}  // namespace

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

Pipeline::Pipeline(Graph& graph, Recipe recipe, const Selection& train, const Folds& folds,
                   const Random& replicate, Keep keep)
    : graph_(graph),
      recipe_(std::move(recipe)),
      train_(train),
      folds_(folds),
      replicate_(replicate),
      stored_(keep == Keep::results),
      needs_(recipe_.needs()),
      options_(std::make_shared<const Setting>(recipe_.options)),
      method_identity_(
          hash_of(recipe_.method->info().name, recipe_.options.canonical(), columns_digest(train_))),
      whole_(as_input(source(train_), train_)),
      training_(as_input(edited(whole_.cells, recipe_.training_edits), train_)) {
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

Pipeline::Input Pipeline::split(const Input& input, uint32_t fold, bool inside) {
  const auto select = [&held_out = folds_.held_out[fold], by_cell = folds_.by_cell,
                       inside](const Cells& all) {
    return all.select(indices_where(all.size(), [&](size_t i) {
      return std::binary_search(held_out.begin(), held_out.end(), by_cell ? all.rows[i] : all.patient(i)) ==
             inside;
    }));
  };
  const StepInfo info{hash_of("fold", folds_.held_out[fold], folds_.by_cell, inside)};
  const Step<Cells> cells = graph_.add<Cells>(info, select, input.cells);
  // A sample's summary must not hold the cells on the other side.
  return folds_.by_cell ? as_input(cells, train_) : Input{cells, graph_.add<Cells>(info, select, input.rows)};
}

Digest Pipeline::columns_digest(const Selection& selection) const {
  Hasher hasher;
  for (const std::string& name : needs_.columns) {
    const Column& column = selection.cells.cohort->metadata.at(name);
    hasher.add(column.levels()).add(column.codes());
  }
  return hasher.digest();
}

Pipeline::Input Pipeline::training_without(std::optional<uint32_t> fold) {
  return fold || folds_.is_holdout ? split(training_, fold.value_or(0), false) : training_;
}

Step<Scored> Pipeline::source_labels(std::optional<uint32_t> fold) {
  if (recipe_.sources.empty()) return graph_.add<Scored>({hash_of("no source")}, [] { return Scored{}; });
  Pipeline source(graph_, recipe_.sources[0], train_, folds_, replicate_,
                  stored_ ? Keep::results : Keep::nothing);
  return source.score(fold, source.training_without(fold), train_, ScaleBy::training);
}

Estimate Pipeline::estimate(std::optional<uint32_t> fold) const {
  const Cohort& cohort = *train_.cells.cohort;
  const double held_out =
      fold ? static_cast<double>(folds_.held_out[*fold].size()) /
                 static_cast<double>(folds_.by_cell ? cohort.cells.size() : cohort.patients.levels().size())
           : 0;
  const auto all_genes = static_cast<double>(cohort.genes.size());
  double genes = needs_.reads_matrix() ? all_genes : 0;
  if (needs_.expression) genes = std::min(genes, static_cast<double>(needs_.expression->variable_genes));
  const double count = (1 - held_out) * static_cast<double>(needs_.pseudobulk ? cohort.samples.levels().size()
                                                                              : train_.cells.size());
  const double density = needs_.pseudobulk ? 1 : cohort.stored_per_cell / all_genes;
  return recipe_.method->estimate({count, genes, count * genes * density, recipe_.outcome_type.has_classes()},
                                  *options_);
}

Step<Fitted> Pipeline::fit(std::optional<uint32_t> fold) {
  if (folds_.is_holdout) fold = {};
  const Step<Cells> rows = training_without(fold).rows;
  const std::optional<PreprocessingOptions> expression = needs_.expression;
  const Step<Preprocessing> learned = graph_.add<Preprocessing>(
      {expression ? hash_of("preprocess", expression->variable_genes, expression->standardise)
                  : hash_of("no genes")},
      [expression](const Cells& training) {
        return expression && training.size() > 0 ? learn_preprocessing(training, *expression)
                                                 : Preprocessing{};
      },
      rows);
  Random random = needs_.seed ? replicate_.child("fit", fold.value_or(kAbsent)) : Random(Digest{});
  if (needs_.seed && recipe_.seed_shift > 0) random = random.child(recipe_.seed_shift);
  // A fold's model is large and serves one prediction, so only that is stored.
  return graph_.add<Fitted>(
      {.identity = hash_of("fit", method_identity_, random.name()),
       .fit = estimate(fold),
       .stored = stored_ && !fold},
      [method = recipe_.method, options = options_, random, has_labels = !recipe_.sources.empty()](
          const ReportShare& report, const Cells& training, const Preprocessing& preprocessing,
          const TrainingOutcomes& known, const Scored& source) {
        return fit_cells(*method, *options, training, preprocessing, known.outcomes, {random, report},
                         has_labels ? &source : nullptr);
      },
      edited(rows, recipe_.learner_edits), edited(learned, recipe_.gene_edits), outcomes_,
      source_labels(fold));
}

Step<Scored> Pipeline::score(std::optional<uint32_t> fold, const Input& input, const Selection& selection,
                             ScaleBy scale_by) {
  return graph_.add<Scored>(
      {.identity = hash_of("score", scale_by, &selection != &train_, columns_digest(selection)),
       .stored = stored_},
      [method = recipe_.method,
       options = ScoringOptions{recipe_.outcome_type, &selection != &train_, scale_by}](
          const Fitted& model, const Cells& cells, const Cells& rows) {
        return score_cells(*method, model, cells, rows, options);
      },
      fit(fold), input.cells, input.rows);
}

Step<Scored> Pipeline::score_training() { return score({}, training_without({}), train_, ScaleBy::training); }

Step<Scored> Pipeline::score_fold(uint32_t fold) {
  return score(fold, split(whole_, fold, true), train_, ScaleBy::training);
}

Step<Scored> Pipeline::score_other(const Selection& other, ScaleBy scale_by, std::optional<uint32_t> fold) {
  Step<Cells> cells = source(other);
  if (other.spec->drop_seen && &other != &train_)
    cells = graph_.add<Cells>({hash_of("unseen")}, unseen_among, cells, training_without(fold).cells);
  return score(fold, as_input(cells, other), other, scale_by);
}

}  // namespace phenoproof
