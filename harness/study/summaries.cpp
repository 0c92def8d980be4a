#include "harness/study/summaries.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/expression/deconvolution.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/expression/scale_check.hpp"
#include "harness/io/text_matrix.hpp"
#include "harness/study/annotator_files.hpp"
#include "harness/study/cohort_loader.hpp"

namespace phenoproof {
namespace {

// Missing where a group's cells differ.
Column agreed(const Column& column, const Cells& cells, const std::vector<Indices>& groups) {
  Indices rows;
  for (const Indices& group : groups)
    rows.push_back(distinct(pick(column.codes(), pick(cells.rows, group))).size() == 1 ? cells.rows[group[0]]
                                                                                       : kAbsent);
  return column.select(rows);
}

FeatureTable type_fractions(const Column& types, const std::vector<Indices>& groups) {
  FeatureTable table{types.levels(), std::vector(types.levels().size(), Numbers(groups.size()))};
  for (size_t group = 0; group < groups.size(); ++group) {
    Indices codes = pick(types.codes(), groups[group]);
    std::erase(codes, kAbsent);
    for (const uint32_t type : codes) ++table.values[type][group];
    for (Numbers& counts : table.values)
      counts[group] /= static_cast<double>(std::max<size_t>(codes.size(), 1));
  }
  return table;
}

SignatureMatrix read_signature_matrix(const Setting& step, InputFiles& files) {
  if (step.at("signatures").is_word("none") == step.at("reference").is_word("none"))
    step.fail("give either a table of 'signatures' or a labelled 'reference'.");
  if (step.at("reference").is_word("none")) {
    Dataset table = read_text_matrix(files.find(step.at("signatures")));
    const Matrix levels(std::move(table.matrix));
    if (evident_scale(profile_values(levels)) == Scale::log)
      step.at("signatures").fail("its values look like logs. Give them on a linear scale, such as TPM.");
    return {table.cells, table.genes, FeatureTable::of(levels, table.genes).values};
  }
  const Cells reference = Cells::all_of(load_cohort(reference_spec(step.at("reference")), files).cohort);
  if (!has_gene_levels(reference.scale)) step.at("reference").fail("it needs counts, linear values or logs.");
  return derive_signature_matrix(reference, find_column(*reference.cohort, step.at("labels")),
                                 step.at("genes_per_type").as_count());
}

// Logs are undone in their own base. Only the shape of a mixture matters, so no total is needed.
Matrix unlogged(const Cells& cells, const Indices& columns) {
  if (is_unlogged(cells.scale)) return cells.matrix.select_columns(columns);
  return log_normalised(cells.matrix, cells.scale, columns).transform([](size_t, SparseRow& row) {
    for (float& value : row.values) value = std::expm1(value);
  });
}

// The cells' cohort with other features, and only these of its rows, under new names if any are given.
Cells as_new_cohort(const Cells& cells, const Indices& positions, const FeatureTable& features, Scale scale,
                    const Names& row_names = {}) {
  const Cohort& from = *cells.cohort;
  const Indices rows = pick(cells.rows, positions);
  const Indices order = order_of(features.names);
  Cohort cohort{.name = from.name,
                .matrix = features.as_matrix().select_columns(order),
                .scale = scale,
                .cells = row_names.empty() ? pick(from.cells, rows) : row_names,
                .genes = pick(features.names, order),
                .samples = from.samples.select(rows),
                .patients = from.patients.select(rows),
                .file_order = invert(order, order.size()),
                .file_rows = pick(from.file_rows, rows),
                .stored_per_cell = static_cast<double>(order.size())};
  for (const auto& [name, column] : from.metadata) cohort.metadata[name] = column.select(rows);
  cohort.digest = hash_of(from.digest, rows, features.names, features.values, scale, row_names);
  return Cells::all_of(std::make_shared<const Cohort>(std::move(cohort)));
}

}  // namespace

Cells summarise_cells(const Setting& step, const Cells& cells) {
  const Cohort& cohort = *cells.cohort;
  const Column names =
      (step.at("per").is_word("patient") ? cohort.patients : cohort.samples).select(cells.rows);
  std::vector<Indices> groups = group_positions(names.codes(), names.levels().size());
  std::erase_if(groups, [&](const Indices& group) { return group.size() < step.at("min_cells").as_count(); });
  if (groups.empty())
    step.at("min_cells").fail("no {} of cohort '{}' has so many cells.", step.at("per").text, cohort.name);
  Indices firsts;
  for (const Indices& group : groups) firsts.push_back(group[0]);
  const bool genes = step.key == "pseudobulk";
  const FeatureTable features =
      genes ? FeatureTable::of(pooled_rows(cells, groups), cells.gene_names().names)
            : type_fractions(find_column(cohort, step.at("of")).select(cells.rows), groups);
  const Column own_names = names.select(firsts);
  Cohort summary =
      *as_new_cohort(cells, firsts, features, genes ? Scale::log : Scale::features, own_names.levels())
           .cohort;
  summary.samples = own_names;
  for (const auto& [name, column] : cohort.metadata) summary.metadata[name] = agreed(column, cells, groups);
  return Cells::all_of(std::make_shared<const Cohort>(std::move(summary)));
}

Cells deconvolve_rows(const Setting& step, const Cells& cells, InputFiles& files, Names& notes) {
  SignatureMatrix signatures = read_signature_matrix(step, files);
  const Indices columns = match_genes({signatures.genes}, cells.gene_names());
  const Indices shared = indices_where(columns.size(), [&](size_t j) { return columns[j] != kAbsent; });
  if (shared.size() <= signatures.types.size() || 4 * shared.size() < columns.size())
    step.fail("cohort '{}' has only {} of its {}. That has {}; this has {}.", cells.cohort->name,
              shared.size(), count_of(columns.size(), "gene"), list_some(cells.cohort->genes, 3),
              list_some(signatures.genes, 3));
  for (Numbers& levels : signatures.levels) levels = pick(levels, shared);
  const Matrix mixtures = unlogged(cells, pick(columns, shared));
  FeatureTable fractions{signatures.types, std::vector(signatures.types.size(), Numbers(cells.size()))};
  parallel_for(cells.size(), [&](size_t row) {
    const std::vector<float> mixture = mixtures.dense_row(row);
    const Numbers own = deconvolve(signatures.levels, {mixture.begin(), mixture.end()});
    for (size_t type = 0; type < own.size(); ++type) fractions.values[type][row] = own[type];
  });
  const Indices solved =
      indices_where(cells.size(), [&](size_t row) { return !std::isnan(fractions.values[0][row]); });
  if (solved.empty()) step.fail("no row of cohort '{}' resembles any of the types.", cells.cohort->name);
  notes.push_back(fmt::format(
      "deconvolve gave {} in {} of {}, on {} of {}.", count_of(signatures.types.size(), "fraction"),
      solved.size(), count_of(cells.size(), "row"), shared.size(), count_of(columns.size(), "gene")));
  return as_new_cohort(cells, solved, fractions.select_rows(solved), Scale::features);
}

}  // namespace phenoproof
