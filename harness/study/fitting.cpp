#include "harness/study/fitting.hpp"

#include <cmath>

#include "harness/expression/pseudobulk.hpp"
#include "harness/numerics/ranks.hpp"
#include "harness/study/gene_levels.hpp"
#include "harness/study/linked_data.hpp"

namespace phenoproof {
namespace {

SampleProfiles profiles_among(const SampleProfiles& all, const Cells& cells) {
  const Indices present = distinct(pick(cells.cohort->samples.codes(), cells.rows));
  const Indices number = pick(invert(present, cells.cohort->samples.levels().size()), all.samples);
  const Indices kept = indices_where(number.size(), [&](size_t i) { return number[i] != kAbsent; });
  return {pick(number, kept), all.values.select_rows(kept)};
}

MethodInput make_input(const Cells& cells, const Fitted& fitted, const Matrix& matrix) {
  const Column samples = cells.cohort->samples.select(cells.rows);
  MethodInput input{.matrix = matrix,
                    .genes = fitted.preprocessing.genes,
                    .samples = samples.codes(),
                    .patients = cells.cohort->patients.select(cells.rows).codes(),
                    .sample_count = samples.levels().size()};
  for (const std::string& name : fitted.columns)
    input.columns[name] = cells.cohort->metadata.at(name).select(cells.rows);
  for (const auto& [name, view] : cells.cohort->views) {
    if (position_of(fitted.views, name) || name == kImputedView)
      input.views[name] = view.select_rows(cells.rows);
  }
  if (cells.cohort->clones.size() > 0) input.clones = cells.cohort->clones.select(cells.rows).codes();
  if (fitted.whole == WholeMatrix::no) return input;
  input.matrix = cells.matrix;
  input.scale = cells.scale;
  input.known_as = cells.gene_names();
  input.genes = input.known_as.names;
  if (cells.profiles) input.profiles = profiles_among(*cells.profiles, cells);
  return input;
}

// Runs of digits compare as numbers once they are equally long.
Indices natural_order(Names names) {
  constexpr size_t width = 20;
  constexpr std::string_view digits = "0123456789";
  for (std::string& name : names) {
    for (size_t start = name.find_first_of(digits); start != std::string::npos;
         start = name.find_first_of(digits, start)) {
      const size_t length = std::min(name.find_first_not_of(digits, start), name.size()) - start;
      name.insert(start, width - std::min(length, width), '0');
      start += std::max(length, width);
    }
  }
  return order_of(names);
}

// From the order of one list of classes to that of another.
void renumber_labels(const Names& from, const Names& to, std::vector<int16_t>& labels) {
  if (from == to) return;
  for (int16_t& label : labels) {
    if (label != kRejected) label = static_cast<int16_t>(*position_of(to, from[static_cast<size_t>(label)]));
  }
}

std::vector<int16_t> labels_of(const Scored& source, const Cells& cells, const OutcomeType& type) {
  std::vector<int16_t> labels;
  for (const uint32_t position : pick(invert(source.rows, cells.cohort->cells.size()), cells.rows))
    labels.push_back(position == kAbsent ? kRejected : source.prediction.labels[position]);
  renumber_labels(source.classes, type.classes, labels);
  return labels;
}

void restore_class_order(const OutcomeType& learned, const OutcomeType& wanted, Prediction& prediction) {
  if (learned.classes == wanted.classes) return;
  Indices order;
  for (const std::string& name : wanted.classes)
    order.push_back(static_cast<uint32_t>(*position_of(learned.classes, name)));
  renumber_labels(learned.classes, wanted.classes, prediction.labels);
  if (wanted.kind == OutcomeKind::two_classes || prediction.sample_scores.empty()) return;
  prediction.sample_scores = pick(prediction.sample_scores, order);
  if (!prediction.cell_scores.empty()) prediction.cell_scores = pick(prediction.cell_scores, order);
}

}  // namespace

Cells as_method_input(const Cells& cells, bool pooled, WholeMatrix whole, size_t min_cells) {
  if (pooled) return pseudobulk(cells);
  Cells input = cells;
  if (whole > WholeMatrix::alone) {
    input.profiles = std::make_shared<const SampleProfiles>(sample_profiles(
        cells, whole == WholeMatrix::with_sample_means ? Pooling::mean : Pooling::sum, min_cells));
  }
  return input;
}

Fitted fit_cells(const Method& method, const Setting& options, const Cells& offered,
                 const Preprocessing& preprocessing, const Outcomes& outcomes, const FitContext& context,
                 const Scored* source) {
  const bool learns = method.info().learns;
  const Cells cells = offered.select(indices_where(
      offered.size(), [&](size_t i) { return !learns || !std::isnan(outcomes.values[offered.rows[i]]); }));
  const InputNeeds needs = method.needs(options);
  Fitted fitted{.preprocessing = preprocessing,
                .columns = needs.columns,
                .pooled = needs.pseudobulk,
                .whole = needs.whole,
                .type = outcomes.type,
                .samples = distinct(pick(cells.cohort->samples.codes(), cells.rows)),
                .patients = distinct(pick(cells.cohort->patients.codes(), cells.rows)),
                .views = given_views(needs.views, *cells.cohort)};
  const Outcomes known = outcomes.select(cells.rows);
  if (needs.takes_features) fitted.preprocessing.scale = cells.scale;
  if (cells.size() == 0 ||
      (learns && distinct(known.values).size() < std::max<size_t>(2, known.type.classes.size()))) {
    fitted.model.status = known.type.has_classes() ? "class_missing_in_training" : "too_few_outcomes";
  } else if (learns && known.type.is_survival() && std::ranges::none_of(known.values, had_event)) {
    fitted.model.status = "no_event_in_training";
  } else if (needs.expression && preprocessing.genes.empty()) {
    fitted.model.status = "no_variable_genes";
  } else if (source != nullptr && source->prediction.labels.empty()) {
    fitted.model.status = "no_source_labels";
  } else {
    MethodInput input = make_input(cells, fitted, preprocess(cells, preprocessing, ScaleBy::training).matrix);
    if (source != nullptr) input.labels = labels_of(*source, cells, known.type);
    if (needs.name_order) input.name_order = natural_order(pick(cells.cohort->cells, cells.rows));
    fitted.model = method.fit(input, known, options, context);
  }
  if (needs.columns_only_to_fit) fitted.columns.clear();
  return fitted;
}

Cells with_scores_as_features(const Cells& cells, const Scored& scored, const Names& outputs) {
  const Indices sample = pick(invert(scored.samples, cells.cohort->samples.levels().size()),
                              pick(cells.cohort->samples.codes(), cells.rows));
  const std::vector<Numbers>& scores = scored.prediction.sample_scores;
  const Indices defined =
      indices_where(scores.size(), [&](size_t k) { return !std::isnan(mean(scores[k])); });
  FeatureTable table = FeatureTable{pick(outputs, defined), pick(scores, defined)}.select_rows(sample);
  std::ranges::replace(table.names, std::string(), std::string("score"));
  const Indices whole = indices_where(defined.empty() ? 0 : cells.size(), [&](size_t i) {
    return std::ranges::none_of(table.values, [&](const Numbers& feature) { return std::isnan(feature[i]); });
  });
  return with_features(cells.select(whole), table.select_rows(whole));
}

Cells with_features(const Cells& cells, const FeatureTable& features) {
  auto cohort = std::make_shared<Cohort>(*cells.cohort);
  const Indices order = order_of(features.names);
  cohort->genes = pick(features.names, order);
  cohort->other_names.clear();
  cohort->biotypes.clear();
  cohort->scale = Scale::features;
  return {cohort, cells.rows, features.as_matrix().select_columns(order), Scale::features,
          all_indices(order.size())};
}

Scored score_cells(const Method& method, const Fitted& fitted, const Cells& cells, const Cells& input,
                   const ScoringOptions& options) {
  Scored scored{.rows = cells.rows,
                .samples = distinct(pick(cells.cohort->samples.codes(), input.rows)),
                .classes = options.type.classes,
                .prediction = {.status = fitted.model.status},
                .model_genes = fitted.preprocessing.genes.size(),
                .figures = fitted.model.figures,
                .genes = fitted.model.genes};
  if (!fitted.model.status.empty() || cells.size() == 0) return scored;
  const Preprocessed prepared = preprocess(input, fitted.preprocessing, options.scale_by);
  scored.missing_genes = prepared.missing_genes;
  MethodInput given = make_input(input, fitted, prepared.matrix);
  given.other_cohort = options.other_cohort;
  if (!options.other_cohort) {
    const Column& patients = cells.cohort->patients;
    given.trained_as = pick(invert(fitted.samples, cells.cohort->samples.levels().size()), scored.samples);
    given.patients_trained_as =
        pick(invert(fitted.patients, patients.levels().size()), distinct(pick(patients.codes(), input.rows)));
  }
  given.stand_alone = options.scale_by == ScaleBy::own_cells && cells.count_patients() >= kFewestToScaleAlone;
  scored.prediction = method.predict(fitted.model, given, fitted.type);
  restore_class_order(fitted.type, options.type, scored.prediction);
  if (prepared.renamed_genes > 0)
    scored.prediction.notes.push_back(fmt::format("{} of the model's were matched by another name.",
                                                  count_of(prepared.renamed_genes, "gene")));
  return scored;
}

}  // namespace phenoproof
