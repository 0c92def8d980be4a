#include "harness/study/cohort_loader.hpp"

#include "harness/core/parallel.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/scale_check.hpp"
#include "harness/io/h5ad_reader.hpp"
#include "harness/io/text_matrix.hpp"
#include "harness/study/canonical_order.hpp"
#include "harness/study/metadata_join.hpp"

namespace phenoproof {
namespace {

Indices feature_columns(const Setting& features, const Names& header) {
  const auto column = [&](const Setting& name) { return static_cast<uint32_t>(name.as_choice(header)); };
  Indices columns;
  if (features.is_map()) {
    features.allow_keys({"from", "to"});
    for (uint32_t j = column(features.at("from")); j <= column(features.at("to")); ++j) columns.push_back(j);
  } else {
    for (const Setting& name : features.as_list()) columns.push_back(column(name));
  }
  if (columns.empty()) features.fail("this selects no column.");
  return distinct(columns);
}

// The side of the table whose names the metadata knows is the cells.
bool has_genes_in_rows(const Dataset& table, const CohortSpec& spec,
                       const std::vector<MetadataFile>& metadata) {
  if (spec.genes_in_rows) return *spec.genes_in_rows;
  for (const MetadataFile& file : metadata) {
    const size_t as_rows = file.matches(table.cells);
    const size_t as_columns = file.matches(table.genes);
    if ((as_rows == 0) != (as_columns == 0)) return as_columns > 0;
  }
  spec.setting.at("path").fail(
      "no metadata names this table's rows ({}) or its columns ({}) alone, so it is not clear which are the "
      "cells. Say 'rows: genes' or 'rows: cells'.",
      list_some(table.cells, 3), list_some(table.genes, 3));
}

Dataset read_dataset(const Path& path, const CohortSpec& spec, const std::vector<MetadataFile>& metadata) {
  const std::string extension = lower_case(path.extension().string());
  const Setting* const matrix = spec.find("matrix");
  const Setting* const features = spec.find("features");
  if (extension == ".h5ad" || extension == ".h5") {
    if (features != nullptr)
      features->fail("'features' picks the columns of a text table, but this is an h5ad file.");
    return read_h5ad(path, matrix != nullptr ? matrix->as_text() : "X");
  }
  if (position_of({".rds", ".rdata", ".rda", ".loom", ".mtx", ".xlsx", ".xls", ".zarr", ".h5seurat"},
                  extension)) {
    spec.setting.at("path").fail("{} files cannot be read. Save the data as .h5ad, CSV or TSV.", extension);
  }
  if (matrix != nullptr) matrix->fail("'matrix' picks a matrix of an h5ad file, but this is a text table.");
  if (features != nullptr) {
    if (spec.genes_in_rows.value_or(false))
      features->fail("'features' picks columns, so the rows cannot be genes.");
    return read_text_matrix(path, [&](const Names& header) { return feature_columns(*features, header); });
  }
  Dataset table = read_text_matrix(path);
  if (!table.cells.empty() && has_genes_in_rows(table, spec, metadata)) {
    table.matrix = table.matrix.transposed();
    std::swap(table.cells, table.genes);
  }
  return table;
}

Scale settle_scale(const Matrix& matrix, const CohortSpec& spec, const Names& other_matrices) {
  const ValueProfile profile = profile_values(matrix);
  const std::optional<Scale> evident = evident_scale(profile);
  const std::string others =
      other_matrices.empty() ? ""
                             : fmt::format(" Or set 'matrix' to one of: {}.", list_some(other_matrices, 10));
  if (spec.scale && contradicts(profile, *spec.scale)) {
    spec.setting.at("values").fail(
        "found '{}', but the matrix of cohort '{}' holds {}{}. Correct 'values'.{}", name_of(*spec.scale),
        spec.name(), profile.describe(),
        evident ? fmt::format(", which look like '{}'", name_of(*evident)) : "", others);
  }
  if (!spec.scale && !evident) {
    spec.setting.fail(
        "the matrix holds {}, and their scale is not plain to see. Set 'values' to one of: {}.{}",
        profile.describe(), list_some(kScaleNames, 10), others);
  }
  return spec.scale ? *spec.scale : *evident;
}

void assign_samples(const CohortSpec& spec, Cohort& cohort) {
  const Setting* const sample = spec.find("sample");
  const Setting* const patient = spec.find("patient");
  cohort.samples = sample != nullptr ? find_column(cohort, *sample) : Column(cohort.cells);
  cohort.patients = patient != nullptr ? find_column(cohort, *patient) : cohort.samples;
  Indices first_cell(cohort.samples.levels().size(), kAbsent);
  for (uint32_t cell = 0; cell < cohort.cells.size(); ++cell) {
    if (cohort.samples.missing(cell) || cohort.patients.missing(cell)) continue;
    uint32_t& first = first_cell[cohort.samples.codes()[cell]];
    if (first == kAbsent) first = cell;
    if (cohort.patients.codes()[first] != cohort.patients.codes()[cell]) {
      spec.setting.at("patient").fail(
          "the sample '{}' has cells of two patients, '{}' and '{}'. Name a sample column whose values "
          "belong to one patient each.",
          cohort.samples[cell], cohort.patients[first], cohort.patients[cell]);
    }
  }
}

Digest digest_of(const Cohort& cohort) {
  constexpr size_t block_size = 1024;
  std::vector<Digest> blocks(block_count(cohort.cells.size(), block_size));
  parallel_blocks(cohort.cells.size(), block_size, [&](const Block& block) {
    Hasher hasher;
    SparseRow row;
    for (size_t cell = block.begin; cell < block.end; ++cell) {
      cohort.matrix.read(cell, row);
      hasher.add(row.columns).add(row.values);
    }
    blocks[block.index] = hasher.digest();
  });
  return hash_of(blocks, cohort.matrix.background(), cohort.scale, cohort.cells, cohort.genes,
                 cohort.samples.levels(), cohort.samples.codes(), cohort.patients.levels(),
                 cohort.patients.codes());
}

}  // namespace

LoadedCohort load_cohort(const CohortSpec& spec, const Path& study_folder) {
  LoadedCohort loaded;
  if (!spec.simulation) loaded.files.push_back(find_file(spec.setting.at("path"), study_folder));
  std::vector<MetadataFile> metadata;
  for (const MetadataSpec& file : spec.metadata) {
    loaded.files.push_back(find_file(file.path, study_folder));
    metadata.push_back({file, read_text_table(loaded.files.back())});
  }
  Dataset dataset =
      spec.simulation ? simulate_cohort(*spec.simulation) : read_dataset(loaded.files[0], spec, metadata);
  const Names other_matrices = dataset.other_matrices;
  Cohort cohort = in_canonical_order(std::move(dataset),
                                     spec.simulation ? spec.name() : loaded.files[0].string(), loaded.notes);
  cohort.name = spec.name();
  for (const MetadataFile& file : metadata) join_metadata(file, spec, cohort, loaded.notes);
  assign_samples(spec, cohort);
  cohort.scale = settle_scale(cohort.matrix, spec, other_matrices);
  if (cohort.scale == Scale::scaled) cohort.matrix = with_minima_as_background(cohort.matrix);
  cohort.digest = digest_of(cohort);

  const Setting* const matrix = spec.find("matrix");
  loaded.notes.insert(
      loaded.notes.begin(),
      fmt::format("{} by {} from {}{}; values taken as {}{}.", count_of(cohort.cells.size(), "row"),
                  count_of(cohort.genes.size(), cohort.scale == Scale::features ? "feature" : "gene"),
                  spec.simulation ? "the simulator" : loaded.files[0].filename().string(),
                  matrix != nullptr ? " (" + matrix->text + ")" : "", name_of(cohort.scale),
                  spec.scale ? "" : " by their look"));
  if (spec.find("sample") == nullptr)
    loaded.notes.emplace_back("No 'sample' is named, so every row is a sample, as in bulk data.");
  loaded.cohort = std::make_shared<const Cohort>(std::move(cohort));
  return loaded;
}

}  // namespace phenoproof
