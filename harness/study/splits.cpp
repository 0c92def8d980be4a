#include "harness/study/splits.hpp"

#include <bit>
#include <cmath>
#include <random>

#include "harness/io/delimited.hpp"
#include "harness/study/options.hpp"
#include "harness/study/repeated_splits.hpp"
#include "harness/study/study_keys.hpp"

namespace phenoproof {
namespace {

size_t patients_with_events(const PatientStrata& strata) {
  return strata.patients() - strata.groups[0].size();
}

// Why some fold would train without an outcome to tell apart, or nothing.
std::string obstacle_to_folds(const PatientStrata& strata, const Indices& patients,
                              const Outcomes& outcomes) {
  if (strata.patients() < 3) return fmt::format("it has only {}", count_of(strata.patients(), "patient"));
  if (outcomes.type.is_survival() && patients_with_events(strata) < 2)
    return "fewer than two patients had the event";
  for (size_t k = 0; k < outcomes.type.classes.size(); ++k) {
    const Indices cells = indices_where(
        patients.size(), [&](size_t i) { return outcomes.values[i] == static_cast<double>(k); });
    if (distinct(pick(patients, cells)).size() < 2)
      return fmt::format("only one patient has the class '{}'", outcomes.type.classes[k]);
  }
  return "";
}

void check_holdout(const Setting& holdout, bool by_cell) {
  if (const Setting* unit = holdout.find("unit"))
    unit->fail("write it outside the holdout: {{holdout: {{...}}, unit: cell}}.");
  if (holdout.find("random_state") == nullptr) {
    holdout.allow_keys({"path", "column", "test", "random_state"});
    holdout.at("column").as_text();
    const ValueTest checked(holdout.at("test"));
    return;
  }
  holdout.allow_keys({"random_state", "share"});
  holdout.at("random_state").as_count(0, std::numeric_limits<uint32_t>::max());
  holdout.at("share").as_number(0.01, 0.99);
  if (!by_cell) holdout.fail("this splits each sample's cells, so it needs 'unit: cell'.");
}

// NumPy's legacy permutation, whose first rows scikit-learn's train_test_split holds out.
Indices as_scikit_learn_splits(Indices rows, const Setting& holdout) {
  std::mt19937 generator(static_cast<uint32_t>(holdout.at("random_state").as_count()));
  for (size_t i = rows.size(); i-- > 1;) {
    size_t j = i + 1;
    while (j > i) j = generator() & (std::bit_ceil(i + 1) - 1);
    std::swap(rows[i], rows[j]);
  }
  rows.resize(
      static_cast<size_t>(std::ceil(holdout.at("share").as_number() * static_cast<double>(rows.size()))));
  return rows;
}

// By row of the cohort. Some column of a table names cells, samples or patients.
Column holdout_column(const Setting& holdout, const Cohort& cohort, InputFiles& files, Names& warnings) {
  if (holdout.find("path") == nullptr) return find_column(cohort, holdout.at("column"));
  const Path path = files.find(holdout.at("path"));
  const TextTable table = read_text_table(path);
  const Column& parts = table.at({holdout.at("column").text}, path);
  for (const Column& names : {Column(cohort.cells), cohort.samples, cohort.patients}) {
    for (const Column& keys : table.columns) {
      const Indices rows = keys.rows_of(names);
      if (&keys == &parts || distinct(rows)[0] == kAbsent) continue;
      const Indices found = names.rows_of(keys);
      const Names unknown =
          keys.select(indices_where(found.size(), [&](size_t row) { return found[row] == kAbsent; }))
              .levels();
      if (!unknown.empty())
        warnings.push_back(fmt::format("{} has {} that {} lacks: {}.", path.filename().string(),
                                       count_of(unknown.size(), "name"), cohort.name, list_some(unknown, 3)));
      return parts.select(rows);
    }
  }
  holdout.at("path").fail("no column names a cell, a sample or a patient of cohort '{}'.", cohort.name);
}

// Whatever is not held out is trained on, so a mistyped "test" would be too.
void check_training_values(const Setting& holdout, const Column& training, Names& warnings) {
  const Setting& column = holdout.at("column");
  Names values;
  for (const std::string& level : training.levels()) values.push_back(lower_case(level));
  values = distinct(values);
  if (position_of(values, "train") || position_of(values, "training")) {
    for (const std::string& level : training.levels()) {
      if (!means_missing(level) &&
          !position_of({"train", "training", "validation", "valid", "val"}, lower_case(level)))
        column.fail(
            "the value '{}' names neither the training cells nor those held out. Correct it, or add it to "
            "'test'.",
            level);
    }
  }
  const auto blanks = static_cast<size_t>(std::ranges::count(training.codes(), kAbsent));
  if (blanks > 0)
    warnings.push_back(
        fmt::format("The holdout trains on {} with no '{}'.", count_of(blanks, "row"), column.text));
  if (values.size() < 2) return;
  const std::vector<Indices> rows = group_positions(training.codes(), training.levels().size());
  const Indices rarest_first = order_by(rows.size(), [&](uint32_t level) { return rows[level].size(); });
  warnings.push_back(fmt::format("The holdout trains on every other value of '{}': {}.", column.text,
                                 list_some(pick(training.levels(), rarest_first))));
}

Indices held_out_rows(const Setting& holdout, const Cells& cells, InputFiles& files, Names& warnings) {
  const Cohort& cohort = *cells.cohort;
  Indices rows;
  if (holdout.find("random_state") != nullptr) {
    for (const Indices& sample : cells.by_sample()) {
      const Indices own = pick(cells.rows, sample);
      append(rows, as_scikit_learn_splits(pick(own, order_of(pick(cohort.file_rows, own))), holdout));
    }
    return distinct(rows);
  }
  const Column parts = holdout_column(holdout, cohort, files, warnings);
  const std::vector<bool> passes = ValueTest(holdout.at("test")).passing(parts);
  Indices training;
  for (const uint32_t row : cells.rows)
    (parts.missing(row) || !passes[parts.codes()[row]] ? training : rows).push_back(row);
  if (rows.empty() || rows.size() == cells.size())
    holdout.at("test").fail("this holds out {} cell. The column has: {}.", rows.empty() ? "no" : "every",
                            list_some(parts.levels(), 20));
  check_training_values(holdout, parts.select(training), warnings);
  return rows;
}

Folds make_holdout(const CrossValidation& design, const Cells& cells, InputFiles& files) {
  const Setting& holdout = *design.holdout;
  Names warnings;
  const Indices rows = held_out_rows(holdout, cells, files, warnings);
  if (design.by_cell) {
    warnings.push_back(fmt::format(
        "A holdout of {} splits cells, not patients, so its figures can come from recognising patients.",
        cells.cohort->name));
    return {{rows}, true, true, warnings};
  }
  const Indices patients = distinct(pick(cells.cohort->patients.codes(), rows));
  const Indices whole = indices_where(
      cells.size(), [&](size_t i) { return std::ranges::binary_search(patients, cells.patient(i)); });
  if (whole.size() > rows.size())
    holdout.fail(
        "this puts a patient's cells on both sides. To allow that, as some papers do, add 'unit: cell'.");
  return {{patients}, false, true, warnings};
}

}  // namespace

std::optional<CrossValidation> parse_cross_validation(const Setting& setting) {
  if (setting.is_word("none")) return {};
  if (setting.kind == Setting::Kind::scalar)
    setting.fail("expected 'none' or a map such as {{folds: 5}}, found '{}'.", setting.text);
  setting.allow_keys(names_of(kCrossValidationKeys));
  if (is_repeated_design(setting)) {
    check_repeated_design(setting);
    return CrossValidation{.requested = setting, .repeated = setting};
  }
  if (const Setting* given_holdout = setting.find("holdout")) {
    setting.allow_keys({"holdout", "unit"});
    const bool by_cell =
        setting.find("unit") != nullptr && setting.at("unit").as_choice({"patient", "cell"}) == 1;
    check_holdout(*given_holdout, by_cell);
    return CrossValidation{1, *given_holdout, by_cell, setting};
  }
  if (const Setting* unit = setting.find("unit"))
    unit->fail("folds always move whole patients. Only a 'holdout' takes a unit.");
  const Setting count =
      resolve_options({{"folds", OptionKind::count, "5", "", 2, 1e15, {"each_patient"}}}, setting)
          .at("folds");
  return CrossValidation{
      .folds = count.is_word("each_patient") ? CrossValidation::kEachPatient : count.as_count(),
      .requested = count};
}

Folds make_folds(const CrossValidation& design, const Selection& train, InputFiles& files,
                 const Random& random, std::string& obstacle) {
  const Cohort& cohort = *train.cells.cohort;
  if (design.holdout) return make_holdout(design, train.cells, files);
  const Indices patients = pick(cohort.patients.codes(), train.rows_with_outcome());
  const Outcomes outcomes = train.outcomes->select(train.rows_with_outcome());
  const PatientStrata strata = stratify_patients(patients, outcomes.values, outcomes.type);
  obstacle = obstacle_to_folds(strata, patients, outcomes);
  if (!obstacle.empty() && design.requested)
    design.requested->fail("cohort '{}' cannot be cross-validated: {}.", cohort.name, obstacle);
  if (!obstacle.empty()) return {};
  if (design.repeated)
    return {.held_out = repeated_splits(*design.repeated, cohort, strata, outcomes.type, files, random),
            .overlap = true};
  if (design.requested && design.folds != CrossValidation::kEachPatient && design.folds > strata.patients())
    design.requested->fail("{} need as many patients, but cohort '{}' has {}.",
                           count_of(design.folds, "fold"), cohort.name, strata.patients());
  const size_t count = std::min(design.folds, strata.patients());
  Folds folds{group_positions(assign_folds(cohort, strata, outcomes.type, count, random), count)};
  if (outcomes.type.is_survival() && patients_with_events(strata) < count)
    folds.warnings.push_back(
        fmt::format("{} has only {} with an event for {}, so some folds add nothing to its C-index.",
                    cohort.name, count_of(patients_with_events(strata), "patient"), count_of(count, "fold")));
  return folds;
}

}  // namespace phenoproof
