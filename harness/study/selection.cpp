#include "harness/study/selection.hpp"
#include "harness/study/survival_spec.hpp"

#include <cmath>

namespace phenoproof {
namespace {

template <class Predicate>
Indices rows_where(const Indices& rows, Predicate wanted) {
  return pick(rows, indices_where(rows.size(), [&](size_t i) { return wanted(rows[i]); }));
}

void check_named_columns(const CohortSpec& spec, const Cohort& cohort) {
  for (const Setting& covariate : spec.covariates) find_column(cohort, covariate);
  for (const OutcomeSpec& endpoint : spec.endpoints)
    adjustment_terms(endpoint.setting(), cohort, all_indices(cohort.cells.size()));
  if (spec.outcome) adjustment_terms(spec.outcome->setting(), cohort, all_indices(cohort.cells.size()));
  for (const std::string_view key : {"batch", "cell_type", "truth"}) {
    if (const Setting* name = spec.find(key)) find_column(cohort, *name);
  }
  if (const Setting* paired = spec.find("paired")) {
    Setting filter;
    filter.set(paired->at("levels").renamed(paired->at("column").as_text()));
    CellFilter(filter).apply(cohort, all_indices(cohort.cells.size()));
  }
}

template <class Predicate>
void leave_out(Indices& rows, const Cohort& cohort, Predicate unwanted, std::string_view reason,
               Names& notes) {
  const Column samples = cohort.samples.select(rows_where(rows, unwanted));
  if (std::erase_if(rows, unwanted) == 0) return;
  notes.push_back(fmt::format("Left out for having {}: {}{}.", reason, count_of(samples.size(), "cell"),
                              samples.levels().empty() ? "" : ", in " + list_some(samples.levels())));
}

void check_follow_up(const Selection& selection) {
  const auto check = [](const OutcomeSpec& spec, bool varies) {
    if (varies && spec.kind() == OutcomeKind::survival)
      spec.setting().fail("the time or the event differs between the cells of a sample.");
  };
  if (selection.outcomes) check(*selection.spec->outcome, selection.judged_per_cell);
  for (size_t k = 0; k < selection.endpoints.size(); ++k)
    check(selection.spec->endpoints[k], selection.endpoints[k].judged_per_cell);
}

void describe(Selection& selection) {
  const Cohort& cohort = *selection.cells.cohort;
  const Column samples = cohort.samples.select(selection.cells.rows);
  selection.notes.push_back(
      fmt::format("Used: {}{} of {}.",
                  samples.size() > samples.levels().size() ? count_of(samples.size(), "cell") + " in " : "",
                  count_of(samples.levels().size(), "sample"),
                  count_of(cohort.patients.select(selection.cells.rows).levels().size(), "patient")));
  std::vector<size_t> sizes(samples.levels().size());
  for (const uint32_t sample : samples.codes()) ++sizes[sample];
  const Indices small =
      indices_where(sizes.size(), [&](size_t i) { return sizes[i] < selection.spec->min_cells; });
  if (!small.empty()) {
    selection.notes.push_back(
        fmt::format("Not scored for having under {}: {} ({}).", count_of(selection.spec->min_cells, "cell"),
                    count_of(small.size(), "sample"), list_some(pick(samples.levels(), small))));
  }
  if (selection.judged_per_cell)
    selection.notes.emplace_back("The outcome varies within samples, so it is judged per cell.");
}

}  // namespace

Indices Selection::rows_with_outcome() const {
  return rows_where(cells.rows, [&](uint32_t row) { return outcomes && !std::isnan(outcomes->values[row]); });
}

bool varies_within_samples(const Cells& cells, const std::vector<double>& values_by_row) {
  std::vector<double> seen(cells.cohort->samples.levels().size(), kMissing);
  for (size_t i = 0; i < cells.size(); ++i) {
    const double value = values_by_row[cells.rows[i]];
    if (std::isnan(value)) continue;
    if (!std::isnan(seen[cells.sample(i)]) && seen[cells.sample(i)] != value) return true;
    seen[cells.sample(i)] = value;
  }
  return false;
}

Selection select_cells(const Cells& prepared, const CohortSpec& spec, const CellFilter& keep) {
  const Cohort* const cohort = prepared.cohort.get();
  Selection selection{.spec = &spec};
  check_named_columns(spec, *cohort);
  Indices rows = keep.apply(*cohort, prepared.rows);
  leave_out(
      rows, *cohort,
      [&](uint32_t row) { return cohort->samples.missing(row) || cohort->patients.missing(row); },
      "no sample or patient", selection.notes);
  for (const OutcomeSpec& endpoint : spec.endpoints) {
    selection.endpoints.push_back({endpoint.setting().key, endpoint.read(*cohort, rows), false});
  }
  if (spec.outcome) {
    selection.outcomes = spec.outcome->read(*cohort, rows);
    const auto unknown = [&](uint32_t row) {
      const auto lacks = [&](const Endpoint& endpoint) { return std::isnan(endpoint.outcomes.values[row]); };
      return std::isnan(selection.outcomes->values[row]) && std::ranges::all_of(selection.endpoints, lacks);
    };
    const Setting* const column = spec.outcome->setting().find("column");
    const Names values = column != nullptr
                             ? find_column(*cohort, *column).select(rows_where(rows, unknown)).levels()
                             : Names{};
    leave_out(
        rows, *cohort, unknown,
        values.empty() ? "no outcome" : fmt::format("no outcome or one in no class ({})", list_some(values)),
        selection.notes);
  }
  if (rows.empty()) spec.setting.fail("no cell is left. {}", list_some(selection.notes));
  selection.cells = Cells::all_of(prepared.cohort).select(rows).select_genes(prepared.genes);
  selection.judged_per_cell =
      selection.outcomes && varies_within_samples(selection.cells, selection.outcomes->values);
  for (Endpoint& endpoint : selection.endpoints)
    endpoint.judged_per_cell = varies_within_samples(selection.cells, endpoint.outcomes.values);
  check_follow_up(selection);
  describe(selection);
  return selection;
}

}  // namespace phenoproof
