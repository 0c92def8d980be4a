#include "harness/study/pipeline.hpp"

#include <cmath>

namespace phenoproof {
namespace {

// A file for each of a thousand quick fits costs more than they do.
constexpr double kLeastSecondsWorthStoring = 0.05;

Cells unseen_among(const Cells& cells, const Cells& training) {
  const Names seen = pick(training.cohort->cells, distinct(training.rows));
  return cells.select(indices_where(cells.size(), [&](size_t i) {
    return !std::ranges::binary_search(seen, cells.cohort->cells[cells.rows[i]]);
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

Pipeline::Pipeline(Graph& graph, Recipe recipe, const Folds& folds, const Random& replicate, Keep keep)
    : graph_(graph),
      recipe_(std::move(recipe)),
      folds_(folds),
      replicate_(recipe_.stream.value_or(replicate)),
      stored_(keep == Keep::results || recipe_.stream),
      needs_(recipe_.needs()),
      options_(std::make_shared<const Setting>(recipe_.options)) {
  const MethodInfo info = recipe_.method->info();
  if (draws_genes(info.options, *options_)) gene_stream_ = replicate_.child("genes", recipe_.seed_shift);
  for (const Setting& name : gene_sources(info.options, *options_)) gene_sources_.push_back(name.text);
  Hasher identity;
  identity.add(hash_of(info.name, options_->canonical(), columns_digest(train()), gene_stream_.name()));
  for (size_t k = 0; recipe_.collections && k < recipe_.collections->size(); ++k)
    identity.add((*recipe_.collections)[k].digest);
  method_identity_ = identity.digest();
  for (const Recipe& own : recipe_.sources) sources_.emplace_back(graph, own, folds, replicate, keep);

  const Cells& cells = train().cells;
  Outcomes known = train().outcomes.value_or(Outcomes{{}, std::vector(cells.cohort->cells.size(), kMissing)});
  known.type = recipe_.outcome_type;
  const Digest outcomes =
      hash_of("outcomes", cells.cohort->digest, known.type.kind, known.type.classes, known.type.positive,
              known.values, known.profiles ? train().spec->outcome->profile_source().text : "");
  outcomes_ =
      edited(graph_.add<TrainingOutcomes>(
                 {outcomes}, [cohort = cells.cohort, known] { return TrainingOutcomes{cohort, known}; }),
             recipe_.outcome_edits);
}

Pipeline Pipeline::trained_on(const Selection& cells) const {
  Recipe own = recipe_;
  own.train = &cells;
  return {graph_, std::move(own), folds_, replicate_, stored_ ? Keep::results : Keep::nothing};
}

Pipeline& Pipeline::source(const std::string& name) {
  return sources_[static_cast<size_t>(recipe_.source(name) - recipe_.sources.data())];
}

Pipeline::HeldOut Pipeline::held_out(std::optional<uint32_t> fold) const {
  if (!fold && !folds_.is_holdout) return {};
  const Cohort& cohort = *train().cells.cohort;
  return {folds_.is_holdout ? kAbsent : *fold,
          pick(folds_.by_cell ? cohort.cells : cohort.patients.levels(), folds_.held_out[fold.value_or(0)]),
          folds_.by_cell};
}

Indices Pipeline::codes_of(const HeldOut& held) const {
  const Cohort& cohort = *train().cells.cohort;
  const Names& all = held.by_cell ? cohort.cells : cohort.patients.levels();
  Indices codes;
  for (const std::string& name : held.names) {
    const auto found = std::ranges::lower_bound(all, name);
    if (found != all.end() && *found == name) codes.push_back(static_cast<uint32_t>(found - all.begin()));
  }
  return codes;
}

Step<Cells> Pipeline::cells_of(const Selection& selection, const HeldOut& held) {
  if (!edited_cells_.contains(&selection)) {
    const Cells& given = selection.cells;
    const Step<Cells> cells = graph_.add<Cells>(
        {hash_of("cells", given.cohort->name, given.cohort->digest, given.rows, given.genes)},
        [&selection] { return selection.cells; });
    edited_cells_[&selection] = recipe_.features_from.empty() ? edited(cells, recipe_.cohort_edits) : cells;
  }
  if (recipe_.features_from.empty()) return edited_cells_[&selection];
  Pipeline& from = source(recipe_.features_from);
  const Step<Scored> scores =
      from.score(held, from.as_input(from.cells_of(selection, held), selection), selection,
                 selection.spec == from.train().spec ? ScaleBy::training : ScaleBy::own_cells);
  const auto replace = [outputs = from.recipe_.output_type().outputs()](const Cells& cells,
                                                                        const Scored& scored) {
    return with_scores_as_features(cells, scored, outputs);
  };
  return edited(
      graph_.add<Cells>({hash_of("scores as features")}, replace, edited_cells_[&selection], scores),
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

Pipeline::Input Pipeline::split(const Input& input, const HeldOut& held, bool inside) {
  const Indices codes = codes_of(held);
  if (codes.empty() && !inside) return input;
  const auto select = [codes, by_cell = held.by_cell, inside](const Cells& all) {
    return all.select(indices_where(all.size(), [&](size_t i) {
      return std::ranges::binary_search(codes, by_cell ? all.rows[i] : all.patient(i)) == inside;
    }));
  };
  const StepInfo info{hash_of("fold", codes, held.by_cell, inside)};
  const Step<Cells> cells = graph_.add<Cells>(info, select, input.cells);
  // A sample's summary must not hold the cells on the other side.
  return held.by_cell ? as_input(cells, train()) : Input{cells, graph_.add<Cells>(info, select, input.rows)};
}

Digest Pipeline::columns_digest(const Selection& selection) const {
  Hasher hasher;
  for (const std::string& name : needs_.columns) {
    const Column& column = selection.cells.cohort->metadata.at(name);
    hasher.add(column.levels()).add(column.codes());
  }
  return hasher.digest();
}

Pipeline::Input Pipeline::training_without(const HeldOut& held) {
  return split(as_input(edited(cells_of(train(), held), recipe_.training_edits), train()), held, false);
}

Step<Scored> Pipeline::labels_handed(const HeldOut& held) {
  if (recipe_.labels_from.empty()) return graph_.add<Scored>({hash_of("no labels")}, [] { return Scored{}; });
  Pipeline& from = source(recipe_.labels_from);
  return from.score(held, from.training_without(held), from.train(), ScaleBy::training);
}

Step<HandedGenes> Pipeline::genes_handed(const HeldOut& held) {
  std::vector<Step<Fitted>> fits;
  for (const std::string& name : gene_sources_) fits.push_back(source(name).fit(held));
  const auto gather = [names = gene_sources_](const std::vector<const Fitted*>& fitted) {
    HandedGenes handed;
    for (size_t k = 0; k < names.size(); ++k) handed[names[k]] = fitted[k]->model.genes;
    return handed;
  };
  return graph_.add_over<HandedGenes>({hash_of("genes handed", gene_sources_)}, gather, fits);
}

Estimate Pipeline::estimate(const HeldOut& held) const {
  const Cohort& cohort = *train().cells.cohort;
  const double share =
      static_cast<double>(codes_of(held).size()) /
      static_cast<double>(held.by_cell ? cohort.cells.size() : cohort.patients.levels().size());
  const auto all_genes = static_cast<double>(cohort.genes.size());
  double genes = needs_.reads_matrix() ? all_genes : 0;
  if (needs_.expression) genes = std::min(genes, static_cast<double>(needs_.expression->variable_genes));
  const bool pooled = needs_.pseudobulk || needs_.by_sample;
  const double count =
      (1 - share) * static_cast<double>(pooled ? cohort.samples.levels().size() : train().cells.size());
  const double density = pooled ? 1 : cohort.stored_per_cell / all_genes;
  Estimate own = recipe_.method->estimate(
      {count, genes, count * genes * density, recipe_.outcome_type.has_classes()}, *options_);
  if (needs_.pseudobulk || needs_.whole == WholeMatrix::with_sample_means ||
      needs_.whole == WholeMatrix::with_sample_sums) {
    // The samples' profiles have every gene, as doubles, and are copied as they are transformed.
    own.bytes += 36 * (1 - share) *
                 std::min(static_cast<double>(cohort.samples.levels().size()) * all_genes,
                          static_cast<double>(train().cells.size()) * cohort.stored_per_cell);
  }
  return own;
}

Step<Fitted> Pipeline::fit(const HeldOut& held) {
  const Step<Cells> rows = training_without(held).rows;
  const std::optional<PreprocessingOptions> expression = needs_.expression;
  const Step<Preprocessing> learned = graph_.add<Preprocessing>(
      {expression ? hash_of("preprocess", expression->variable_genes, expression->standardise)
                  : hash_of("no genes")},
      [expression](const Cells& training) {
        return expression && training.size() > 0 ? learn_preprocessing(training, *expression)
                                                 : Preprocessing{};
      },
      rows);

  const uint32_t fold = codes_of(held).empty() ? kAbsent : held.fold;
  Random random = needs_.seed ? replicate_.child("fit", fold) : Random(Digest{});
  if (needs_.seed && recipe_.seed_shift > 0) random = random.child(recipe_.seed_shift);
  // A fold's model is large and serves one prediction, so only that is stored.
  const bool is_final = stored_ && fold == kAbsent;
  const auto compute = [method = recipe_.method, options = options_, random, genes = gene_stream_, is_final,
                        collections = recipe_.collections, has_labels = !recipe_.labels_from.empty()](
                           const ReportShare& report, const Cells& training,
                           const Preprocessing& preprocessing, const TrainingOutcomes& known,
                           const Scored& labels, const HandedGenes& handed) {
    const std::optional<Setting> resolved =
        resolve_gene_lists(method->info().options, *options, handed, genes);
    if (!resolved) return Fitted{.type = known.outcomes.type, .model = {.status = "no_source_genes"}};
    return fit_cells(*method, *resolved, training, preprocessing, known.outcomes,
                     {random, report, is_final, &handed, collections.get()}, has_labels ? &labels : nullptr);
  };
  return graph_.add<Fitted>({.identity = hash_of("fit", method_identity_, random.name(), is_final),
                             .fit = estimate(held),
                             .stored = is_final},
                            compute, edited(rows, recipe_.learner_edits), edited(learned, recipe_.gene_edits),
                            outcomes_, labels_handed(held), genes_handed(held));
}

Step<Scored> Pipeline::score(const HeldOut& held, const Input& input, const Selection& selection,
                             ScaleBy scale_by) {
  const bool other = selection.spec != train().spec;
  const bool stored = stored_ && (!folds_.overlap || held.fold == kAbsent ||
                                  estimate(held).seconds >= kLeastSecondsWorthStoring);
  // A profile's names are not needed to score it, and may be thousands.
  const OutcomeType& type = recipe_.outcome_type;
  return graph_.add<Scored>(
      {.identity = hash_of("score", scale_by, other,
                           needs_.columns_only_to_fit ? Digest{} : columns_digest(selection)),
       .stored = stored},
      [method = recipe_.method,
       options = ScoringOptions{{type.kind, type.classes, type.positive}, other, scale_by}](
          const Fitted& model, const Cells& cells, const Cells& rows) {
        return score_cells(*method, model, cells, rows, options);
      },
      fit(held), input.cells, input.rows);
}

Step<Scored> Pipeline::score_training() {
  const HeldOut held = held_out({});
  return score(held, training_without(held), train(), ScaleBy::training);
}

Step<Scored> Pipeline::score_fold(uint32_t fold) {
  const HeldOut held = held_out(fold);
  return score(held, split(as_input(cells_of(train(), held), train()), held, true), train(),
               ScaleBy::training);
}

Step<Scored> Pipeline::score_other(const Selection& other, ScaleBy scale_by, std::optional<uint32_t> fold) {
  const HeldOut held = held_out(fold);
  Step<Cells> cells = cells_of(other, held);
  if (other.spec->drop_seen && other.spec != train().spec)
    cells = graph_.add<Cells>({hash_of("unseen")}, unseen_among, cells, training_without(held).cells);
  return score(held, as_input(cells, other), other, scale_by);
}

}  // namespace phenoproof
