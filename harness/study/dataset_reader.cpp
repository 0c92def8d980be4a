#include "harness/study/dataset_reader.hpp"

#include "harness/io/h5ad_reader.hpp"
#include "harness/io/input_kind.hpp"
#include "harness/io/loom_reader.hpp"
#include "harness/io/seurat_export.hpp"
#include "harness/io/tenx_folder.hpp"
#include "harness/io/tenx_reader.hpp"
#include "harness/io/text_matrix.hpp"
#include "harness/study/sample_files.hpp"

namespace phenoproof {
namespace {

bool is_renaming(const Setting& features) {
  return features.is_map() && features.find("from") == nullptr && features.find("to") == nullptr;
}

Indices feature_columns(const Setting& features, const Names& header) {
  const auto column = [&](const Setting& name) { return static_cast<uint32_t>(name.as_choice(header)); };
  Indices columns;
  if (is_renaming(features)) {
    for (const Setting& entry : features.entries())
      columns.push_back(column(Setting::scalar("", entry.key, entry.where)));
  } else if (features.is_map()) {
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
  if (!table.other_names.empty()) return true;
  if (spec.genes_in_rows) return *spec.genes_in_rows;
  for (const MetadataFile& file : metadata) {
    const size_t as_rows = file.matches(table.cells);
    const size_t as_columns = file.matches(table.genes);
    if ((as_rows == 0) != (as_columns == 0)) return as_columns > 0;
  }
  spec.setting.at(spec.find("path") != nullptr ? "path" : "files")
      .fail(
          "no metadata names this table's rows ({}) or its columns ({}) alone, so it is not clear which are "
          "the "
          "cells. Say 'rows: genes' or 'rows: cells'.",
          list_some(table.cells, 3), list_some(table.genes, 3));
}

std::string text_of(const CohortSpec& spec, std::string_view key, const std::string& otherwise = "") {
  return spec.find(key) != nullptr && !spec.find(key)->is_map() ? spec.find(key)->as_text() : otherwise;
}

H5adOptions binary_options(const CohortSpec& spec, std::string_view kind) {
  if (const Setting* features = spec.find("features"))
    features->fail("'features' picks the columns of a text table, but this is {}.", kind);
  return {text_of(spec, "matrix", "X"), text_of(spec, "symbols"), text_of(spec, "embedding")};
}

Dataset read_binary(InputKind kind, const Path& path, const CohortSpec& spec) {
  const H5adOptions options = binary_options(spec, describe(kind));
  if (kind == InputKind::tenx_h5) return read_tenx(path, text_of(spec, "matrix"));
  if (kind == InputKind::matrix_folder) return MatrixFolder(path).read(text_of(spec, "matrix"));
  return kind == InputKind::loom ? read_loom(path, options) : read_h5ad(path, options);
}

Dataset read_one(const Path& path, const Setting& place, const CohortSpec& spec,
                 const std::vector<MetadataFile>& metadata) {
  const InputKind kind = kind_of_input(path);
  if (kind == InputKind::seurat) throw InputError("{}", seurat_export_advice(path));
  if (kind == InputKind::workbook || lower_case(path.extension().string()) == ".xls")
    place.fail("a matrix cannot be read from a workbook. Save it as CSV.");
  if (kind != InputKind::text) return read_binary(kind, path, spec);
  if (const Setting* matrix = spec.find("matrix"))
    matrix->fail("'matrix' picks a matrix of an h5ad file, but this is a text table.");
  if (const Setting* symbols = spec.find("symbols"))
    symbols->fail("'symbols' picks a column of an h5ad file's genes, but this is a text table.");
  const MissingValues missing =
      spec.find("missing") != nullptr ? MissingValues::as_nan : MissingValues::refused;
  if (const Setting* features = spec.find("features")) {
    if (spec.genes_in_rows.value_or(false))
      features->fail("'features' picks columns, so the rows cannot be genes.");
    Dataset chosen = read_text_matrix(
        path, [&](const Names& header) { return feature_columns(*features, header); }, missing);
    for (std::string& name : chosen.genes)
      name = is_renaming(*features) ? features->at(name).as_text() : name;
    return chosen;
  }
  Dataset table = read_text_matrix(path, {}, missing);
  if (!table.cells.empty() && has_genes_in_rows(table, spec, metadata)) {
    table.matrix = table.matrix.transposed();
    std::swap(table.cells, table.genes);
  }
  return table;
}

// The lists beside a matrix file, which are inputs too.
std::vector<Path> find_lists(const Path& path, const Setting& place, InputFiles& files) {
  if (!is_matrix_file(path)) return {};
  const MatrixFolder folder(path);
  std::vector<Path> lists{folder.barcodes, folder.features};
  for (const Path& list : lists) files.find(Setting::scalar("", absolute(list).string(), place.where));
  return lists;
}

// A pattern may match all three files of a matrix folder, which are one sample.
std::vector<SampleFile> list_samples(const Setting& place, InputFiles& files) {
  std::vector<SampleFile> listed = list_sample_files(place, files);
  std::vector<Path> lists;
  for (SampleFile& file : listed) {
    append(lists, find_lists(file.path, place, files));
    if (is_matrix_file(file.path) && !place.is_map() && file.metadata.contains("file"))
      file.metadata["file"] = MatrixFolder(file.path).sample();
  }
  std::erase_if(listed, [&](const SampleFile& file) { return std::ranges::contains(lists, file.path); });
  return listed;
}

}  // namespace

std::pair<Dataset, std::string> read_dataset(const CohortSpec& spec,
                                             const std::vector<MetadataFile>& metadata, InputFiles& files) {
  if (spec.simulation) return {simulate_cohort(*spec.simulation), "the simulator"};
  if (const Setting* place = spec.find("path")) {
    if (const AnnData* held = files.held(*place))
      return {held->read(binary_options(spec, "an AnnData")), place->text};
    const Path path = files.find(*place);
    find_lists(path, *place, files);
    return {read_one(path, *place, spec, metadata), path.string()};
  }
  const Setting& place = spec.setting.at("files");
  const std::vector<SampleFile> listed = list_samples(place, files);
  const Setting* const sample = spec.find("sample");
  return {combine_files(listed, sample != nullptr ? sample->as_text() : "",
                        [&](const Path& path) { return read_one(path, place, spec, metadata); }),
          count_of(listed.size(), "file")};
}

}  // namespace phenoproof
