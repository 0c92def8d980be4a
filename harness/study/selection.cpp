#include "harness/study/selection.hpp"

#include <cmath>

namespace phenoproof {
namespace {

template <class Predicate>
void leave_out(Indices& rows, const Cohort& cohort, Predicate unwanted, std::string_view reason,
               Names& notes) {
  const Column samples = cohort.samples.select(
      pick(rows, indices_where(rows.size(), [&](size_t i) { return unwanted(rows[i]); })));
  if (std::erase_if(rows, unwanted) == 0) return;
  notes.push_back(fmt::format("Left out for having {}: {}{}.", reason, count_of(samples.size(), "cell"),
                              samples.levels().empty() ? "" : ", in " + list_some(samples.levels())));
}

void describe(Selection& selection) {
  const Cohort& cohort = *selection.cells.cohort;
  const Column samples = cohort.samples.select(selection.cells.rows);
  selection.notes.push_back(fmt::format(
      "Used: {} in {} of {}.", count_of(samples.size(), "cell"), count_of(samples.levels().size(), "sample"),
      count_of(cohort.patients.select(selection.cells.rows).levels().size(), "patient")));
  std::vector<size_t> sizes(samples.levels().size());
  for (const uint32_t sample : samples.codes()) ++sizes[sample];
  const Indices small = indices_where(sizes.size(), [&](size_t i) { return sizes[i] < selection.min_cells; });
  if (!small.empty()) {
    selection.notes.push_back(
        fmt::format("Not scored for having under {}: {} ({}).", count_of(selection.min_cells, "cell"),
                    count_of(small.size(), "sample"), list_some(pick(samples.levels(), small))));
  }
  if (selection.judged_per_cell)
    selection.notes.emplace_back("The outcome varies within samples, so it is judged per cell.");
}

}  // namespace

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

Selection select_cells(const std::shared_ptr<const Cohort>& cohort, const CohortSpec& spec,
                       const CellFilter& keep) {
  Selection selection{.min_cells = spec.min_cells};
  Indices rows = keep.apply(*cohort);
  leave_out(
      rows, *cohort,
      [&](uint32_t row) { return cohort->samples.missing(row) || cohort->patients.missing(row); },
      "no sample or patient", selection.notes);
  if (spec.outcome) {
    selection.outcomes = spec.outcome->read(*cohort, rows);
    const Names values =
        find_column(*cohort, spec.outcome->setting().at("column"))
            .select(pick(rows, indices_where(rows.size(),
                                             [&](size_t i) {
                                               return std::isnan(selection.outcomes->values[rows[i]]);
                                             })))
            .levels();
    leave_out(
        rows, *cohort, [&](uint32_t row) { return std::isnan(selection.outcomes->values[row]); },
        values.empty() ? "no outcome" : fmt::format("no outcome or one in no class ({})", list_some(values)),
        selection.notes);
  }
  if (rows.empty()) spec.setting.fail("no cell is left. {}", list_some(selection.notes));
  selection.cells = Cells::all_of(cohort).select(rows);
  selection.judged_per_cell =
      selection.outcomes && varies_within_samples(selection.cells, selection.outcomes->values);
  describe(selection);
  return selection;
}

}  // namespace phenoproof
