#include "harness/study/annotator_files.hpp"

#include <cmath>

#include "harness/data/number_reader.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/io/delimited.hpp"
#include "harness/io/text_matrix.hpp"
#include "harness/study/cohort_loader.hpp"

namespace phenoproof {
namespace {

// A table's numbers in the order of `names`, which its first column holds.
std::vector<double> numbers_by_name(const TextTable& table, const std::string& column, const Names& names,
                                    const Path& path) {
  const std::vector<double> values = numbers_in(table.at({column}, path), path.string());
  const Column& keys = table.columns[0];
  if (keys.levels().size() < keys.size())
    throw InputError("{}: every row needs a name of its own.", path.string());
  const Indices row_of = invert(keys.codes(), keys.levels().size());
  std::vector<double> ordered;
  for (const std::string& name : names) {
    const auto level = std::ranges::lower_bound(keys.levels(), name);
    ordered.push_back(level != keys.levels().end() && *level == name
                          ? values[row_of[static_cast<size_t>(level - keys.levels().begin())]]
                          : kMissing);
    if (std::isnan(ordered.back()))
      throw InputError("{}: it has no {} for '{}'.", path.string(), column, name);
  }
  return ordered;
}

Indices rows_of_tissue(const TextTable& table, const Setting& tissue, const Path& path) {
  const Column* const tissues = table.find({"tissueType", "tissue"});
  if (tissue.is_word("all")) {
    if (tissues != nullptr && tissues->levels().size() > 1)
      tissue.fail("{} has several tissues. Name one of: {}.", path.string(),
                  list_some(tissues->levels(), 20));
    return all_indices(table.columns[0].size());
  }
  const Column& column = table.at({"tissue", "tissueType"}, path);
  Indices rows =
      indices_where(column.size(), [&](size_t row) { return same_label(column[row], tissue.text); });
  if (rows.empty()) tissue.as_choice(column.levels());
  return rows;
}

// Values of one gene and profile are summed, as those of a symbol with several ids.
LabelledReference read_long_table(const Setting& columns, const CohortSpec& spec, const Path& path) {
  columns.allow_keys({"gene", "profile", "value"});
  const TextTable table = read_text_table(path);
  const Column& genes = table.at({columns.at("gene").as_text()}, path);
  const Column& profiles = table.at({columns.at("profile").as_text()}, path);
  const std::vector<double> values =
      numbers_in(table.at({columns.at("value").as_text()}, path), path.string());
  std::vector<SparseRow> rows(profiles.levels().size());
  for (size_t row = 0; row < values.size(); ++row) {
    if (genes.missing(row) || profiles.missing(row) || std::isnan(values[row]))
      throw InputError("{}: row {} lacks its gene, its profile or its value.", path.string(), row + 1);
    rows[profiles.codes()[row]].add(genes.codes()[row], static_cast<float>(values[row]));
  }
  SparseRows storage(genes.levels().size());
  for (const SparseRow& row : rows) storage.append(row);
  storage.reorder_columns(all_indices(storage.columns()));
  if (!spec.scale)
    spec.setting.fail("say what the table's 'values' are: counts, linear, log, log2 or log10.");
  return {{genes.levels()}, Matrix(std::move(storage)), Column(profiles.levels())};
}

// SingleR's own references are log2 of counts per million, plus 1. Per 10,000, most genes would be near zero.
Matrix as_logs(const Matrix& matrix, Scale scale) {
  if (!is_unlogged(scale)) return matrix;
  return matrix.transform([](size_t, SparseRow& row) {
    const double per_million = 1e6 / std::accumulate(row.values.begin(), row.values.end(), 0.0);
    for (float& value : row.values) value = static_cast<float>(std::log2(1 + value * per_million));
  });
}

}  // namespace

std::array<Path, 3> find_model_tables(const Setting& model, InputFiles& files) {
  if (model.text.ends_with(".pkl"))
    model.fail(
        "a pickle cannot be read. Write the model out as three tables, as docs/annotation.md shows, and give "
        "their path without an ending.");
  const auto find = [&](const std::string& ending) {
    return files.find(Setting::scalar("", model.text + ending, model.where));
  };
  return {find(".coef.tsv.gz"), find(".intercept.tsv"), find(".scaler.tsv")};
}

LinearModel read_linear_model(const std::array<Path, 3>& tables) {
  Dataset coefficients = read_text_matrix(tables[0]);
  const TextTable scaler = read_text_table(tables[2]);
  const Names& genes = coefficients.cells;
  LinearModel model{
      genes,
      coefficients.genes,
      {numbers_by_name(scaler, "mean", genes, tables[2]), numbers_by_name(scaler, "scale", genes, tables[2])},
      FloatMatrix(genes.size(), coefficients.genes.size()),
      numbers_by_name(read_text_table(tables[1]), "intercept", coefficients.genes, tables[1])};
  const Matrix values(std::move(coefficients.matrix));
  for (size_t gene = 0; gene < genes.size(); ++gene)
    std::copy_n(values.dense_row(gene).begin(), values.columns(), model.coefficients.row(gene));
  return model;
}

MarkerTable read_marker_table(const Path& path, const Setting& tissue) {
  const TextTable table = read_text_table(path);
  const Column& types = table.at({"type", "cellName", "cell_type"}, path);
  const Column& positive = table.at({"positive", "geneSymbolmore1", "markers", "gene"}, path);
  const Column* const negative = table.find({"negative", "geneSymbolmore2"});
  std::map<std::string, TypeMarkers> by_type;
  for (const uint32_t row : rows_of_tissue(table, tissue, path)) {
    if (types.missing(row)) throw InputError("{}: row {} has no type.", path.string(), row + 1);
    TypeMarkers& markers = by_type.try_emplace(types[row], TypeMarkers{types[row], {}}).first->second;
    append(markers.positive, split_words(positive[row], ",;/ \n"));
    if (negative != nullptr) append(markers.negative, split_words((*negative)[row], ",;/ \n"));
  }
  MarkerTable markers;
  for (auto& [type, own] : by_type) markers.push_back(std::move(own));
  return markers;
}

CohortSpec reference_spec(const Setting& reference) {
  Setting entry = reference;
  if (!reference.is_map()) {
    entry = {.key = reference.key, .where = reference.where};
    entry.set(reference.renamed("path"));
  }
  entry.allow_keys({"path", "matrix", "rows", "values", "metadata", "symbols", "long"});
  entry.erase("long");
  return CohortSpec(entry);
}

LabelledReference read_reference(const Setting& reference, const Setting& labels, InputFiles& files) {
  const CohortSpec spec = reference_spec(reference);
  LabelledReference read;
  std::optional<Scale> scale = spec.scale;
  if (const Setting* columns = reference.is_map() ? reference.find("long") : nullptr) {
    read = read_long_table(*columns, spec, files.find(spec.setting.at("path")));
  } else {
    const std::shared_ptr<const Cohort> cohort = load_cohort(spec, files).cohort;
    const Column types = labels.is_word("rows") ? Column(cohort->cells) : find_column(*cohort, labels);
    const Indices labelled = indices_where(types.size(), [&](size_t row) { return !types.missing(row); });
    read = {
        {cohort->genes, cohort->other_names}, cohort->matrix.select_rows(labelled), types.select(labelled)};
    scale = cohort->scale;
  }
  if (!has_gene_levels(*scale))
    reference.fail("a reference needs counts, linear values or logs, but its values are {}.",
                   name_of(*scale));
  if (read.types.levels().size() < 2) labels.fail("the reference needs at least two types.");
  read.profiles = as_logs(read.profiles, *scale);
  return read;
}

}  // namespace phenoproof
