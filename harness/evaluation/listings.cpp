#include "harness/evaluation/listings.hpp"
#include "harness/evaluation/observations.hpp"
#include "harness/numerics/roc.hpp"

#include <cmath>
#include <set>

namespace phenoproof {
namespace {

// With several classes, a cell's one score is that of its best class.
std::vector<float> best_scores(const Prediction& cells) {
  if (cells.cell_scores.empty()) return {};
  std::vector<float> best = cells.cell_scores[0];
  for (const std::vector<float>& scores : cells.cell_scores) {
    for (size_t i = 0; i < best.size(); ++i) best[i] = std::max(best[i], scores[i]);
  }
  return best;
}

// A sample whose cells differ has no class, and their mean as its value.
void add_outcomes(const Cells& cells, const std::string& endpoint, const Outcomes& outcomes,
                  std::vector<OutcomeRow>& rows) {
  const Cohort& cohort = *cells.cohort;
  std::map<std::pair<uint32_t, uint32_t>, Numbers> by_sample;
  for (size_t i = 0; i < cells.size(); ++i) {
    const double value = outcomes.values[cells.rows[i]];
    if (!std::isnan(value)) by_sample[{cells.sample(i), cells.patient(i)}].push_back(value);
  }
  for (const auto& [codes, values] : by_sample) {
    const bool same = std::ranges::count(values, values[0]) == std::ssize(values);
    OutcomeRow& row = rows.emplace_back(OutcomeRow{cohort.name, cohort.samples.levels()[codes.first],
                                                   cohort.patients.levels()[codes.second], endpoint, "",
                                                   same ? values[0] : mean(values)});
    if (same && outcomes.type.has_classes())
      row.label = outcomes.type.classes[static_cast<size_t>(values[0])];
    if (!outcomes.type.is_survival()) continue;
    row.label = had_event(row.value) ? "event" : "censored";
    row.value = std::abs(row.value);
  }
}

// Each feature of a profile, and each method's signature of it, is listed as an endpoint of that name.
void add_main_outcomes(const PlannedSplit& plan, std::vector<OutcomeRow>& rows) {
  const Selection& selection = *plan.selection;
  if (!plan.type.is_profile()) {
    const bool derived = selection.spec->outcome->kind() == OutcomeKind::profile;
    return add_outcomes(selection.cells, derived ? plan.key.method : "",
                        {plan.type, selection.outcomes->values}, rows);
  }
  const FeatureTable& table = *selection.outcomes->profiles;
  for (size_t k = 0; k < table.names.size(); ++k)
    add_outcomes(selection.cells, table.names[k], {{OutcomeKind::continuous, {}}, table.values[k]}, rows);
}

std::string fold_name(const SplitResult& split, size_t fold) {
  return split.cross_validated() ? std::to_string(fold) : "";
}

}  // namespace

SampleRow sample_row(const SplitResult& split, const SampleResult& sample, const std::string& output,
                     double score) {
  return {split.plan->key,
          fold_name(split, sample.fold),
          split.cohort().samples.levels()[sample.sample],
          split.cohort().patients.levels()[sample.patient],
          output,
          score};
}

void list_split(const SplitResult& split, Results& results) {
  const RunKey& key = split.plan->key;

  const Names outputs = split.plan->type.outputs();
  // Profiles and repeated splits would swamp the tables, so their further replicates are only measured.
  const bool is_large = split.plan->type.is_profile() || split.plan->repeated;
  if (is_large && key.replicate > 0) return;
  for (const SampleResult& sample : split.samples) {
    for (size_t k = 0; k < outputs.size(); ++k)
      results.samples.push_back(sample_row(split, sample, outputs[k], sample.scores[k]));
  }
  for (size_t fold = 0; fold < split.parts.size() && key.split != kTest; ++fold) {
    for (const GeneWeight& gene : split.parts[fold]->genes)
      results.genes.push_back({key, fold_name(split, fold), gene.gene, gene.weight, gene.list});
  }
  if (key.replicate == 0 && !split.plan->repeated &&
      (split.has_labels() || !split.cells.cell_scores.empty())) {
    results.cells.push_back({key, split.plan->selection->cells.cohort, split.rows, split.plan->type.labels(),
                             split.cells.labels, best_scores(split.cells), split.cells.confidences});
  }
}

void list_calls(const SplitResult& split, Results& results) {
  const OutcomeType& type = split.plan->type;
  if (!split.plan->selection->outcomes || !type.has_classes() || !split.has_meaningful_scores()) return;
  const Observations observed = observe(split);
  for (size_t k = 0; k < observed.scores.size(); ++k) {
    const auto corners = RankedScores(observed.scores[k], observed.in_class(type.class_of_output(k))).curve();
    // A curve of cells has far more corners than can be seen.
    const size_t step = corners.size() / 500 + 1;
    for (size_t i = 0; i < corners.size(); ++i) {
      if (i % step == 0 || i + 1 == corners.size())
        results.rocs.push_back({split.plan->key, type.outputs()[k], corners[i][0], corners[i][1]});
    }
  }
  std::map<std::pair<size_t, uint32_t>, size_t> counts;
  for (size_t i = 0; i < observed.size(); ++i)
    ++counts[{static_cast<size_t>(observed.truth[i]), observed.call(i)}];
  for (const auto& [cell, count] : counts)
    results.confusions.push_back({split.plan->key, type.classes[cell.first],
                                  cell.second == kAbsent ? "" : type.classes[cell.second], count});
}

std::vector<OutcomeRow> list_outcomes(const std::vector<SplitResult>& splits) {
  std::vector<OutcomeRow> rows;
  std::set<std::pair<const Selection*, std::string>> listed;
  for (const SplitResult& split : splits) {
    const Selection& selection = *split.plan->selection;
    const bool of_profile = selection.outcomes && selection.spec->outcome->kind() == OutcomeKind::profile;
    if (!listed
             .emplace(&selection, of_profile && !split.plan->type.is_profile() ? split.plan->key.method : "")
             .second)
      continue;
    if (selection.outcomes) add_main_outcomes(*split.plan, rows);
    for (const Endpoint& endpoint : selection.endpoints)
      add_outcomes(selection.cells, endpoint.name, endpoint.outcomes, rows);
  }
  // Another choice of cells repeats most samples; the unperturbed one comes first and is kept.
  const auto key = [](const OutcomeRow& row) { return std::tie(row.cohort, row.endpoint, row.sample); };
  rows = pick(rows, order_by(rows.size(), [&](uint32_t i) { return key(rows[i]); }));
  rows.erase(std::ranges::unique(rows, {}, key).begin(), rows.end());
  return rows;
}

std::vector<AnnotationRows> list_annotations(const std::vector<SplitResult>& splits) {
  std::vector<AnnotationRows> rows;
  std::set<const Cohort*> listed;
  for (const SplitResult& split : splits) {
    const Selection& selection = *split.plan->selection;
    if (!listed.insert(selection.cells.cohort.get()).second) continue;
    for (const std::string& column : selection.added_columns)
      rows.push_back({split.plan->key.level, selection.cells.cohort, column});
  }
  return rows;
}

std::vector<FractionRow> list_fractions(const Selection& selection) {
  const std::vector<Setting>& steps = selection.spec->prepare;
  if (std::ranges::none_of(
          steps, [](const Setting& step) { return step.key == "fractions" || step.key == "deconvolve"; }))
    return {};
  const Cells& cells = selection.cells;
  const FeatureTable table = FeatureTable::of(cells.matrix, cells.gene_names().names);
  std::vector<FractionRow> rows;
  for (size_t i = 0; i < cells.size(); ++i) {
    for (size_t type = 0; type < table.names.size(); ++type)
      rows.push_back(
          {cells.cohort->name, cells.cohort->cells[cells.rows[i]], table.names[type], table.values[type][i]});
  }
  return rows;
}

std::vector<DetailRow> list_details(const Study& study, const Plan& plan) {
  std::vector<DetailRow> rows;
  for (const PlannedModel& model : plan.models) {
    const Fitted* const fitted = plan.graph.result(model.fitted);
    if (fitted == nullptr) continue;
    for (const Detail& own : fitted->model.details)
      rows.push_back({model.method->name, study.cohorts[model.method->design.train].name(), own.table,
                      own.item, own.at, own.measure, own.value, own.text});
  }
  return rows;
}

std::vector<ContextRow> list_context(const Selection& selection) {
  const Cohort& cohort = *selection.cells.cohort;
  std::vector<ContextRow> rows;
  for (size_t set = 0; set < selection.context.names.size(); ++set) {
    for (const uint32_t sample : distinct(pick(cohort.samples.codes(), selection.cells.rows)))
      rows.push_back({cohort.name, cohort.samples.levels()[sample], selection.context.names[set],
                      selection.context.values[set][sample]});
  }
  return rows;
}

void list_embeddings(const Plan& plan, Results& results) {
  for (const PlannedEmbedding& planned : plan.embeddings) {
    const Cohort& cohort = *planned.selection->cells.cohort;
    const Embedding* const embedding = plan.graph.result(planned.embedding);
    if (embedding == nullptr) {
      results.failures.push_back(
          fmt::format("the embedding of {}: {}", cohort.name, plan.graph.failure(planned.embedding)));
      continue;
    }
    results.cohorts[cohort.name].embedding = embedding->name;
    const std::optional<Outcomes>& outcomes = planned.selection->outcomes;
    const auto split = std::ranges::find_if(
        plan.splits, [&](const PlannedSplit& own) { return own.selection == planned.selection; });
    for (size_t i = 0; i < embedding->rows.size(); ++i) {
      const uint32_t row = embedding->rows[i];
      const double value = outcomes ? outcomes->values[row] : kMissing;
      const std::string outcome =
          std::isnan(value) ? ""
          : split->type.has_classes()
              ? split->type.classes[static_cast<size_t>(value)]
              : fmt::format("{}", split->type.is_survival() ? std::abs(value) : value);
      results.embedding.push_back({cohort.name, cohort.cells[row], cohort.samples[row], outcome,
                                   embedding->places[i][0], embedding->places[i][1]});
    }
  }
}

}  // namespace phenoproof
