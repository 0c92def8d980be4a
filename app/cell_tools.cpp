#include "app/cell_tools.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "harness/core/parallel.hpp"
#include "harness/study/cohort_loader.hpp"
#include "harness/study/description_spec.hpp"
#include "harness/study/gene_lists.hpp"
#include "harness/study/signature_options.hpp"
#include "harness/study/study.hpp"

namespace phenoproof {
namespace {

Cells load_cells(const CellsRequest& request, InputFiles& files, const Console& console) {
  set_thread_count(request.threads);
  request.cohort.allow_keys({"path", "matrix", "values", "symbols", "former_symbols"});
  files.hold(request.held);
  const LoadedCohort loaded = load_cohort(CohortSpec(request.cohort), files);
  if (!has_gene_levels(loaded.cohort->scale)) {
    request.cohort.fail(
        "this needs counts, linear values or logs, but the values are {}. Name another 'matrix'.",
        name_of(loaded.cohort->scale));
  }
  for (const std::string& note : loaded.notes) {
    if (note != kEveryRowIsASample) console.note(note);
  }
  return Cells::all_of(loaded.cohort);
}

}  // namespace

std::vector<GroupMarker> markers_by_column(const CellsRequest& request, const Setting& column,
                                           const Setting& options, const Console& console) {
  const MarkerOptions rules = parse_markers(resolve_options(marker_options(), options));
  InputFiles files(".");
  const Cells cells = load_cells(request, files, console);
  const Column& groups = find_column(*cells.cohort, column);
  if (groups.levels().size() < 2) column.fail("column '{}' has fewer than two groups.", column.text);
  const Indices grouped = indices_where(groups.size(), [&](size_t row) { return !groups.missing(row); });
  const GeneNames genes = cells.gene_names();
  const auto tested = find_markers(cells.matrix.select_rows(grouped), cells.scale, genes.names,
                                   pick(groups.codes(), grouped), groups.levels().size(), rules);
  std::vector<GroupMarker> markers;
  for (size_t group = 0; group < tested.size(); ++group) {
    const size_t earlier = markers.size();
    for (const Marker& marker : tested[group]) {
      if (rules.is_significant(marker.p_adjusted))
        markers.push_back({groups.levels()[group], genes.names[marker.gene], marker});
    }
    if (markers.size() == earlier) console.note(fmt::format("'{}' has no marker.", groups.levels()[group]));
  }
  return markers;
}

std::vector<ObsColumn> score_signatures(const CellsRequest& request, const Setting& signatures,
                                        const Console& console) {
  Setting describe;
  describe.set(signatures.renamed("signatures"));
  const DescriptionSpec spec = parse_description(&describe);
  InputFiles files(".");
  const Cells cells = load_cells(request, files, console);
  std::vector<ScoredSignature> parsed;
  for (const Setting& given : spec.signatures) {
    const Setting options = with_gene_lists_read(described_signature_options(), given, *cells.cohort, files);
    parsed.push_back({parse_signature(options), parse_scoring(options)});
  }
  const std::vector<SignatureScores> scored = score_own_cells(cells, parsed, Study{}.seed);
  std::vector<ObsColumn> columns;
  for (const auto& [given, scores] : std::views::zip(spec.signatures, scored)) {
    if (scores.values.empty())
      given.fail("the cells have too few of its genes. {}", fmt::join(scores.notes, " "));
    for (const std::string& note : scores.notes) console.note(fmt::format("{}: {}", given.key, note));
    std::vector<float>& column =
        columns.emplace_back(ObsColumn{given.key, {}, std::vector<float>(cells.size())}).numbers;
    for (size_t row = 0; row < cells.size(); ++row)
      column[cells.cohort->file_rows[row]] = static_cast<float>(scores.values[row]);
  }
  return columns;
}

}  // namespace phenoproof
