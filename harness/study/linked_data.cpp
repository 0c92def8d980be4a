#include "harness/study/linked_data.hpp"

#include <fmt/format.h>
#include <cmath>
#include "harness/core/name_order.hpp"
#include "harness/io/delimited.hpp"
#include "harness/study/canonical_order.hpp"
#include "harness/study/contigs.hpp"
#include "harness/study/dataset_reader.hpp"
#include "harness/study/gene_levels.hpp"
#include "harness/study/sample_files.hpp"

namespace phenoproof {
namespace {

// The entries of `files` that have this view, as files of their own.
Setting files_of_view(const Setting& files, const std::string& name) {
  Setting own = files;
  for (Setting& file : own.items) {
    file.set(file.at("views").at(name).renamed("path"));
    file.erase("views");
  }
  return own;
}

Setting with_inherited(Setting view, const CohortSpec& spec) {
  view.allow_keys({"path", "files", "matrix", "rows", "features", "symbols", "sample", "missing"});
  for (const std::string_view key : {"rows", "features", "sample", "missing"}) {
    if (view.find(key) == nullptr && spec.find(key) != nullptr) view.set(*spec.find(key));
  }
  return view;
}

}  // namespace

std::vector<CohortSpec> view_specs(const CohortSpec& spec) {
  std::vector<CohortSpec> specs;
  for (const Setting& given :
       spec.find("views") != nullptr ? spec.find("views")->entries() : std::vector<Setting>{}) {
    if (given.key == kImputedView && given.is_word("from_counts")) continue;
    Setting view{.key = given.key, .where = given.where};
    view.set(given.renamed("path"));
    specs.emplace_back(with_inherited(given.is_map() ? given : view, spec));
  }
  const Setting* const files = spec.find("files");
  if (files == nullptr || files->kind != Setting::Kind::list) return specs;
  Names names;
  for (const Setting& file : files->items)
    append(names, file.is_map() && file.find("views") != nullptr ? file.at("views").keys() : Names{});
  for (const std::string& name : distinct(names)) {
    Setting view{.key = name, .where = files->where};
    view.set(files_of_view(*files, name));

    specs.emplace_back(with_inherited(view, spec));
  }
  return specs;
}

FeatureTable read_view(const CohortSpec& view, const Cohort& cohort, InputFiles& files) {
  // The cohort's cells say which way round a table is.
  std::vector<MetadataFile> names;
  if (view.find("features") == nullptr && !view.genes_in_rows)
    names.push_back({{}, {{"cell"}, {Column(cohort.cells)}}});
  auto [dataset, source] = read_dataset(view, names, files);
  dataset.metadata.clear();
  Names notes;
  const Cohort other = in_canonical_order(std::move(dataset), source, notes);
  const Indices rows = positions_among(cohort.cells, other.cells);
  if (std::ranges::min(rows) == kAbsent)
    view.setting.fail("it names no row of cohort '{}'. That has {}; this has {}.", cohort.name,
                      list_some(cohort.cells, 3), list_some(other.cells, 3));
  constexpr size_t most_values = 200'000'000;
  if (std::max(cohort.cells.size(), other.cells.size()) * other.genes.size() > most_values)
    view.setting.fail(
        "a view is held in full, and this has over {} values. Save only the genes that it needs.",
        fmt::group_digits(most_values));
  return FeatureTable::of(other.matrix, other.genes).select_rows(rows);
}

Names given_views(Names names, const Cohort& cohort) {
  std::erase_if(names, [&](const std::string& name) { return !cohort.views.contains(name); });
  return names;
}

void check_views(const Names& names, const Names& given, const Selection& selection, const Setting& place) {
  const Cells& cells = selection.cells;
  const Cohort& cohort = *cells.cohort;
  const Setting* const views = selection.spec->find("views");
  for (const std::string& name : names) {
    const auto view = cohort.views.find(name);
    if (view == cohort.views.end()) {
      const bool can_make = name == kImputedView && cells.scale == Scale::counts;
      if (can_make && (!position_of(given, name) || (views != nullptr && views->find(name) != nullptr)))
        continue;
      place.fail(
          "the method needs the view '{}', which cohort '{}' lacks. Add it under the cohort's 'views'{}.",
          name, cohort.name,
          can_make ? ", or give it there as from_counts if the training view is in the same units"
          : name == kImputedView ? ", give it counts to impute from, or set the method's 'views' to plain"
                                 : "");
    }
    Indices lacking = cells.rows;
    std::erase_if(lacking, [&](uint32_t row) {
      return std::ranges::none_of(
          view->second.values, [&](const std::vector<double>& feature) { return std::isnan(feature[row]); });
    });
    if (!lacking.empty())
      place.fail("the view '{}' of cohort '{}' lacks {}: {}.", name, cohort.name,
                 count_of(lacking.size(), "cell"), list_some(pick(cohort.cells, lacking), 3));
  }
}

Column read_clones(const Setting& clones, const Cohort& cohort, InputFiles& files, Names& notes) {
  if (clones.is_map()) clones.allow_keys({"contigs"});
  if (!cohort.metadata.contains(clones.text) && clones.text.contains(".csv"))
    clones.fail("this names a column. For Cell Ranger's table, write {{contigs: {}}}.", clones.text);
  const Column sequences = clones.is_map()
                               ? sequences_from_contigs(clones.at("contigs"), cohort, files, notes)
                               : find_column(cohort, clones);
  Indices codes = sequences.codes();
  size_t shared = 0;
  for (const Indices& cells : group_positions(codes, sequences.levels().size())) {
    const bool is_public = distinct(pick(cohort.patients.codes(), cells)).size() > 1;
    if (!is_public && !means_missing(sequences[cells[0]]) && sequences[cells[0]] != "None") continue;
    shared += is_public ? 1 : 0;
    for (const uint32_t cell : cells) codes[cell] = kAbsent;
  }
  Column own(sequences.levels(), codes);
  if (own.levels().empty())
    clones.fail("it gives no clone that only one patient has. Its values are: {}.",
                list_some(sequences.levels(), 3));
  notes.push_back(fmt::format(
      "{} of {}; {} left out for being in several patients.", count_of(own.levels().size(), "clone"),
      count_of(codes.size() - static_cast<size_t>(std::ranges::count(codes, kAbsent)), "cell"),
      count_of(shared, "sequence")));
  return own;
}

}  // namespace phenoproof
