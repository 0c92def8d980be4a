#include "harness/study/study_data.hpp"

#include <set>

#include "harness/expression/gene_matching.hpp"
#include "harness/study/context.hpp"
#include "harness/study/data_warnings.hpp"
#include "harness/study/differential_spec.hpp"
#include "harness/study/folds.hpp"
#include "harness/study/prepare_spec.hpp"

namespace phenoproof {
namespace {

Names unused_views(const Study& study, const Cohort& cohort, const CohortSpec& spec) {
  Names warnings;
  for (const auto& view : cohort.views) {
    if (spec.outcome && spec.outcome->profile_source().text == view.first) continue;
    const auto reads = [&](const MethodSpec& method) {
      return position_of(method.method->needs(method.options).views, view.first).has_value();
    };
    if (std::ranges::none_of(study.methods, reads))
      warnings.push_back(fmt::format("No method asks for the view '{}' of {}.", view.first, cohort.name));
  }
  return warnings;
}

const std::string kNotRead = "No method trains or tests on it, so it was not read.";

void check_trainable(const Selection& selection, const OutcomeSpec& spec) {
  const Outcomes& outcomes = *selection.outcomes;
  const std::vector<double> values = distinct(pick(outcomes.values, selection.rows_with_outcome()));
  if (values.size() < 2) spec.setting().fail("all the cells kept for training have the same outcome.");
  if (outcomes.type.is_survival() && std::ranges::none_of(values, had_event))
    spec.setting().fail("no patient kept for training had the event.");
  for (size_t k = 0; k < outcomes.type.classes.size(); ++k) {
    if (!std::ranges::binary_search(values, static_cast<double>(k))) {
      spec.setting().fail("none of the cells kept for training has the class '{}'.",
                          outcomes.type.classes[k]);
    }
  }
}

}  // namespace

StudyData::StudyData(const Study& study, const Store* store, const DownloadOptions& downloads)
    : study_(study), files_(study.folder), preparer_(files_, store) {
  files_.hold(study.held);
  files_.allow_downloads(pinned_files(study.resolved), downloads);
  for (size_t position = 0; position < study.cohorts.size(); ++position) {
    const auto trains = [&](const MethodSpec& method) {
      return method.design.train == position && !method.design.untrained;
    };
    const auto tests = [&](const MethodSpec& method) {
      return std::ranges::contains(method.design.test, position);
    };
    const bool is_training = std::ranges::any_of(study.methods, trains);
    if (!is_training && std::ranges::none_of(study.methods, tests)) {
      if (!cohorts_.contains(position)) note_all(position, {kNotRead});
      continue;
    }
    note_all(position, selection(position).notes);
    if (is_training) check_trainable(selection(position), *study.cohorts[position].outcome);
    check_differential(selection(position));
    append(warnings_, unused_views(study, *cohort(position), study.cohorts[position]));
    append(warnings_, unit_warnings(selection(position)));
    append(warnings_, class_warnings(selection(position)));
    append(warnings_, batch_warnings(selection(position)));
  }
  std::set<std::pair<size_t, size_t>> compared;
  for (const MethodSpec& method : study.methods) {
    for (const size_t test : method.design.test) {
      if (!method.design.untrained && compared.emplace(method.design.train, test).second)
        append(warnings_, leak_warnings(selection(method.design.train), selection(test)));
    }
  }
}

const std::shared_ptr<const Cohort>& StudyData::cohort(size_t position) {
  if (!cohorts_.contains(position)) {
    const LoadedCohort loaded = load_cohort(study_.cohorts[position], files_);
    cohorts_[position] = loaded.cohort;
    std::erase(notes_, fmt::format("{}: {}", loaded.cohort->name, kNotRead));
    note_all(position, loaded.notes);
  }
  return cohorts_.at(position);
}

bool StudyData::is_bulk(size_t cohort) const {
  const auto has_cells = [](const CohortSpec& spec) { return spec.find("sample") != nullptr; };
  return !has_cells(study_.cohorts[cohort]) && std::ranges::any_of(study_.cohorts, has_cells);
}

Cells StudyData::with_outcome_view(const Cells& cells, const Setting& source, const Setting& choice) {
  const size_t position = source.as_choice(study_.resolved.at("cohorts").keys());
  if (const std::optional<OutcomeSpec>& own = study_.cohorts[position].outcome;
      own && own->setting().find("cohort") != nullptr)
    source.fail("that cohort has a cohort as its outcome too. Give it 'outcome: none'.");
  const Cells& measured = selection(position, choice).cells;
  if (measured.count_patients() < measured.size())
    source.fail(
        "that cohort must have one row for each patient. Prepare it with 'fractions' or 'pseudobulk', 'per: "
        "patient'.");
  const Indices rows = measured.cohort->patients.select(measured.rows).rows_of(cells.cohort->patients);
  auto cohort = std::make_shared<Cohort>(*cells.cohort);
  const FeatureTable& view = cohort->views[source.text] =
      FeatureTable::of(measured.matrix, measured.gene_names().names).select_rows(rows);
  cohort->digest = hash_of(cohort->digest, view.names, view.values);
  return {cohort, cells.rows, cells.matrix, cells.scale, cells.genes};
}

const Selection& StudyData::judged_by(const Selection& selection, std::optional<Outcomes> outcomes) {
  const auto [entry, is_new] =
      rejudged_.try_emplace({&selection, outcomes ? hash_of(outcomes->values) : Digest{}}, selection);
  if (is_new) entry->second.outcomes = std::move(outcomes);
  return entry->second;
}

const Selection& StudyData::selection(size_t cohort, const Setting& choice) {
  if (!choice.items.empty() && is_bulk(cohort)) return selection(cohort);
  const std::pair key(cohort, choice.canonical());
  if (const auto found = selections_.find(key); found != selections_.end()) return found->second;
  const CohortSpec& spec = study_.cohorts[cohort];
  const auto [steps, keep] = with_replacements(spec, choice);
  Prepared prepared = preparer_.run(this->cohort(cohort), spec, steps);
  if (const Setting* source = spec.outcome ? spec.outcome->setting().find("cohort") : nullptr)
    prepared.cells = with_outcome_view(prepared.cells, *source, choice);
  if (!choice.key.empty()) {
    for (std::string& note : prepared.notes)
      note = position_of(notes_, fmt::format("{}: {}", spec.name(), note))
                 ? note
                 : fmt::format("Under {}: {}", choice.key, note);
  }
  note_all(cohort, prepared.notes);
  warn(prepared.warnings);
  Selection& selected = selections_.emplace(key, select_cells(prepared.cells, spec, keep)).first->second;
  selected.added_columns = prepared.columns;
  if (const Setting* context = spec.find("context"); context != nullptr && choice.items.empty())
    selected.context = score_context(*context, selected.cells, files_);
  return selected;
}

const Folds& StudyData::folds(const Design& design) {
  if (folds_.contains(&design) || !design.cross_validation) return folds_[&design];
  std::string obstacle;
  const Folds& made = folds_[&design] = make_folds(*design.cross_validation, selection(design.train), files_,
                                                   Random(hash_of(study_.seed, "folds")), obstacle);
  if (!obstacle.empty()) note_all(design.train, {fmt::format("It cannot be cross-validated: {}.", obstacle)});
  warn(made.warnings);
  return made;
}

void StudyData::warn(const Names& warnings) {
  for (const std::string& warning : warnings) {
    if (!position_of(warnings_, warning)) warnings_.push_back(warning);
  }
}

void StudyData::check_transfer(size_t training, size_t test, const Setting& choice, const InputNeeds& needs) {
  const Selection& train = selection(training, choice);
  const Selection& test_cells = selection(test, choice);
  const CohortSpec& spec = study_.cohorts[test];
  const Cohort& from = *train.cells.cohort;
  const Cohort& to = *test_cells.cells.cohort;
  if (test_cells.outcomes && train.outcomes && test_cells.outcomes->type.kind == train.outcomes->type.kind) {
    const Names& own = test_cells.outcomes->type.classes;
    const Names& trained = train.outcomes->type.classes;
    // Classes pair up by position, which would be wrong without a word if a name had moved.
    for (size_t k = 0; k < own.size(); ++k) {
      if (own.size() != trained.size() || position_of(trained, own[k]).value_or(k) != k) {
        spec.outcome->setting().fail(
            "its classes ({}) must pair up in order with the training cohort's ({}).", list_some(own),
            list_some(trained));
      }
    }
  }
  if (!needs.expression) return;
  warn(balance_warnings(selection(training), selection(test)));
  if (test_cells.cells.count_patients() < kFewestToScaleAlone) {
    note_all(
        test,
        {fmt::format("With under {} patients it is scaled by the training means and deviations, not its own.",
                     kFewestToScaleAlone)});
  }
  const Indices shared = match_genes(train.cells.gene_names(), test_cells.cells.gene_names());
  if (std::ranges::count(shared, kAbsent) == std::ssize(shared)) {
    spec.setting.fail("it shares no gene with cohort '{}'. That has {}; this has {}.", from.name,
                      list_some(from.genes, 3), list_some(to.genes, 3));
  }
  const Names lacking = pick(train.cells.gene_names().names,
                             indices_where(shared.size(), [&](size_t j) { return shared[j] == kAbsent; }));
  if (train.cells.scale == Scale::features && !lacking.empty())
    warn({fmt::format("{} lacks {} of {}: {}.", to.name, count_of(lacking.size(), "feature"), from.name,
                      list_some(lacking))});
}

void StudyData::note_all(size_t cohort, const Names& notes) {
  for (const std::string& text : notes) {
    const std::string note = fmt::format("{}: {}", study_.cohorts[cohort].name(), text);
    if (!position_of(notes_, note)) notes_.push_back(note);
  }
}

}  // namespace phenoproof
