#include "harness/evaluation/associations.hpp"

#include <cmath>
#include <set>

#include "harness/data/number_reader.hpp"
#include "harness/evaluation/association_tests.hpp"
#include "harness/evaluation/findings.hpp"
#include "harness/evaluation/outcome_metrics.hpp"

namespace phenoproof {
namespace {

using Rows = std::vector<AssociationRow>;

struct Variable {
  std::string name;
  bool is_flag;
  Numbers values;
};

// Some samples of a cohort, each with the cohort's rows of its selected cells.
class Samples {
 public:
  Samples(const Selection& selection, const Indices& codes) : selection_(selection), rows_(codes.size()) {
    const Cells& cells = selection.cells;
    const Indices position = invert(codes, cells.cohort->samples.levels().size());
    for (size_t i = 0; i < cells.size(); ++i) {
      if (position[cells.sample(i)] != kAbsent) rows_[position[cells.sample(i)]].push_back(cells.rows[i]);
    }
    for (const Indices& rows : rows_) patients_.push_back(cells.cohort->patients.codes()[rows[0]]);
  }

  const Indices& patients() const { return patients_; }

  Numbers means(const Numbers& by_row) const {
    Numbers values;
    for (const Indices& rows : rows_) values.push_back(mean(pick(by_row, rows)));
    return values;
  }

  // A column's numbers, or one variable for each category. That is a flag, or a share if it varies within
  // samples.
  std::vector<Variable> variables(const Setting& name, bool always_categories = false) const {
    const Column& column = find_column(*selection_.cells.cohort, name);
    const Column selected = column.select(selection_.cells.rows);
    const Names categories = always_categories ? selected.levels() : categories_of(selected);
    std::vector<Variable> found;
    for (const Numbers& by_cell : as_predictors(selected, categories, name.where)) {
      Numbers by_row(column.size(), kMissing);
      for (size_t i = 0; i < by_cell.size(); ++i) by_row[selection_.cells.rows[i]] = by_cell[i];
      const bool is_flag = !categories.empty() && !varies_within_samples(selection_.cells, by_row);
      found.push_back({categories.empty() ? name.text : categories[found.size()], is_flag, means(by_row)});
    }
    return found;
  }

  // The outcome, with one flag for each output if it has classes. None if it varies within samples.
  std::vector<Variable> outcome() const {
    if (!selection_.outcomes || selection_.judged_per_cell ||
        selection_.outcomes->type.kind > OutcomeKind::continuous)
      return {};
    const OutcomeType& type = selection_.outcomes->type;
    if (!type.has_classes()) return {{"outcome", false, means(selection_.outcomes->values)}};
    std::vector<Variable> flags;
    for (size_t k = 0; k < type.outputs().size(); ++k) {
      Variable& flag = flags.emplace_back(Variable{"outcome=" + type.classes[type.class_of_output(k)], true,
                                                   means(selection_.outcomes->values)});
      for (double& value : flag.values)
        value = std::isnan(value)
                    ? value
                    : static_cast<double>(value == static_cast<double>(type.class_of_output(k)));
    }
    return flags;
  }

  // 0 for the first of the paired levels, 1 for the second.
  std::optional<Variable> pairing() const {
    const Setting* const paired = selection_.spec->find("paired");
    if (paired == nullptr) return {};
    const Names levels = paired->at("levels").as_names();
    const Column& column = find_column(*selection_.cells.cohort, paired->at("column"));
    Variable side{fmt::format("{}: {} - {}", paired->at("column").text, levels[1], levels[0]), true,
                  Numbers(rows_.size(), kMissing)};
    for (size_t i = 0; i < rows_.size(); ++i) {
      const Names own = column.select(rows_[i]).levels();
      for (size_t k = 0; k < 2; ++k) {
        if (own.size() == 1 && same_label(own[0], levels[k])) side.values[i] = static_cast<double>(k);
      }
    }
    return side;
  }

 private:
  const Selection& selection_;
  std::vector<Indices> rows_;
  Indices patients_;
};

void add_test(AssociationRow row, const Numbers& values, const Variable& against, const Samples& samples,
              Rows& rows) {
  row.against = against.name;
  row.measure = against.is_flag ? "auc" : "spearman";
  row.finding =
      (against.is_flag ? test_groups : test_correlation)(values, against.values, samples.patients());
  rows.push_back(std::move(row));
}

void add_paired_test(AssociationRow row, const Numbers& values, const Samples& samples, Rows& rows) {
  const std::optional<Variable> side = samples.pairing();
  if (!side) return;
  row.against = side->name;
  row.measure = "paired_difference";
  row.finding = test_pairs(values, side->values, samples.patients());
  rows.push_back(std::move(row));
}

// Tests the scores against a covariate, and gives it as a model's predictors.
std::vector<Numbers> add_covariate(const AssociationRow& row, const Numbers& scores, const Setting& covariate,
                                   const Samples& samples, Rows& rows) {
  std::vector<Variable> variables = samples.variables(covariate);
  const bool categories = variables.size() > 1;
  std::vector<Numbers> predictors;
  // The first category is the model's reference; of two, it says nothing that the second does not.
  for (size_t v = 0; v < variables.size(); ++v) {
    if (categories) variables[v].name = covariate.text + "=" + variables[v].name;
    if (v > 0 || variables.size() != 2) add_test(row, scores, variables[v], samples, rows);
    if (v > 0 || !categories) predictors.push_back(variables[v].values);
  }
  return predictors;
}

// Each set's score is correlated with the method's, and compared between the samples above its median and the
// rest.
void add_context(AssociationRow row, const Numbers& scores, const FeatureTable& sets, const Samples& samples,
                 Rows& rows) {
  const double middle = median(scores);
  Numbers high;
  for (const double score : scores) high.push_back(score > middle ? 1 : 0);
  for (size_t set = 0; set < sets.names.size(); ++set) {
    add_test(row, scores, {sets.names[set], false, sets.values[set]}, samples, rows);
    row.against = sets.names[set];
    row.measure = "auc_in_high";
    row.finding = test_groups(sets.values[set], high, samples.patients());
    rows.push_back(row);
  }
}

void add_covariates(const SplitResult& run, Rows& rows) {
  const CohortSpec& spec = *run.plan->selection->spec;
  const Observations scored = observe_samples(run);
  const Samples samples(*run.plan->selection, scored.units);
  const std::vector<Variable> outcome = samples.outcome();
  const Names own_columns = run.plan->method->method->needs(run.plan->method->options).columns;
  const RunKey& key = run.plan->key;
  for (size_t k = 0; k < scored.scores.size(); ++k) {
    AssociationRow row{key.method, key.cohort, key.split, run.plan->type.outputs()[k]};
    std::vector<Numbers> predictors{scored.scores[k]};
    Names adjusted_for;
    for (const Setting& covariate : spec.covariates) {
      const bool is_own_input = position_of(own_columns, covariate.text).has_value();
      if (!is_own_input) adjusted_for.push_back(covariate.text);
      const std::vector<Numbers> coded = add_covariate(row, scored.scores[k], covariate, samples, rows);
      if (!is_own_input) append(predictors, coded);
    }
    add_paired_test(row, scored.scores[k], samples, rows);
    add_context(row, scored.scores[k], run.plan->selection->context.select_rows(scored.units), samples, rows);
    if (adjusted_for.empty() || outcome.empty() || !outcome[k].is_flag) continue;
    row.against = fmt::format("{} given {}", outcome[k].name, list_some(adjusted_for, adjusted_for.size()));
    row.measure = "odds_ratio";
    row.finding = test_adjusted(predictors, outcome[k].values, samples.patients(),
                                run.cross_validated() ? kCrossValidationInflation : 1);
    rows.push_back(row);
  }
}

void add_score_correlations(const SplitResult& first, const SplitResult& second, Rows& rows) {
  const Observations a = observe_samples(first);
  const Observations b = observe_samples(second);
  const auto [in_a, in_b] = a.match(b);
  const RunKey& key = first.plan->key;
  for (size_t k = 0; k < std::min(a.scores.size(), b.scores.size()); ++k) {
    rows.push_back(
        {key.method, key.cohort, key.split, first.plan->type.outputs()[k],
         "method " + second.plan->key.method, "spearman",
         test_correlation(pick(a.scores[k], in_a), pick(b.scores[k], in_b), pick(a.patients, in_a))});
  }
}

void add_cell_types(const Selection& selection, Rows& rows) {
  const Setting* const column = selection.spec->find("cell_type");
  if (column == nullptr) return;
  Indices large;
  for (const Indices& cells : selection.cells.by_sample()) {
    if (cells.size() >= selection.spec->min_cells) large.push_back(selection.cells.sample(cells[0]));
  }
  const Samples samples(selection, large);
  for (const Variable& share : samples.variables(*column, true)) {
    const AssociationRow row{.cohort = selection.cells.cohort->name, .subject = share.name};
    for (const Variable& outcome : samples.outcome()) add_test(row, share.values, outcome, samples, rows);
    add_paired_test(row, share.values, samples, rows);
  }
}

}  // namespace

Rows associate(const std::vector<const SplitResult*>& runs) {
  std::set<std::string> held_out;
  std::vector<const Selection*> selections;
  for (const SplitResult* run : runs) {
    if (run->cross_validated()) held_out.insert(run->plan->key.method);
    if (!std::ranges::contains(selections, run->plan->selection)) selections.push_back(run->plan->selection);
  }
  std::vector<const SplitResult*> usable = runs;
  std::erase_if(usable, [&](const SplitResult* run) {
    return !run->has_meaningful_scores() || run->plan->type.is_profile() ||
           (run->plan->key.split == kTrain && held_out.contains(run->plan->key.method));
  });
  Rows rows;
  for (size_t i = 0; i < usable.size(); ++i) {
    add_covariates(*usable[i], rows);
    for (size_t j = i + 1; j < usable.size(); ++j) {
      const PlannedSplit& other = *usable[j]->plan;
      if (other.selection == usable[i]->plan->selection && other.key.split == usable[i]->plan->key.split)
        add_score_correlations(*usable[i], *usable[j], rows);
    }
  }
  for (const Selection* selection : selections) add_cell_types(*selection, rows);
  adjust_findings(rows, &AssociationRow::measure, Adjustment::benjamini_hochberg);
  return rows;
}

}  // namespace phenoproof
