#include "harness/inspect/table_layout.hpp"

#include "harness/data/number_reader.hpp"
#include "harness/inspect/column_names.hpp"
#include "harness/inspect/roles.hpp"
#include "harness/io/text_matrix.hpp"

namespace phenoproof {
namespace {

struct FirstRows {
  Names header;
  Names names;
  /// By column.
  std::vector<bool> numeric;
};

FirstRows read_first_rows(const Path& path) {
  constexpr size_t most_fields = 2'000'000;
  DelimitedReader reader(path);
  const long first = names_follow_row_numbers(path) ? 1 : 0;
  FirstRows rows{{reader.header().begin() + first, reader.header().end()}};
  rows.numeric.resize(rows.header.size(), true);
  NumberReader numbers;
  while (rows.names.size() * rows.header.size() < most_fields && reader.next()) {
    const std::span fields(reader.fields().begin() + first, reader.fields().end());
    rows.names.emplace_back(fields[0]);
    for (size_t j = 0; j < fields.size(); ++j)
      rows.numeric[j] = rows.numeric[j] && (means_missing(fields[j]) || numbers.read(fields[j]));
  }
  return rows;
}

// Ids, and the families that almost any list of genes has some of.
size_t count_likely_genes(const Names& names) {
  const Names starts{"ensg0", "ensmusg0", "rpl", "rps",  "mt-", "slc",  "znf",  "tmem",
                     "abc",   "cxc",      "gzm", "hla-", "cd3", "cd8a", "actb", "gene"};
  return indices_where(names.size(),
                       [&](size_t i) {
                         const std::string name = lower_case(names[i]);
                         return std::ranges::any_of(
                             starts, [&](const auto& start) { return name.starts_with(start); });
                       })
      .size();
}

bool rows_look_like_genes(const FirstRows& rows, const Names& columns, bool is_mixed) {
  const std::string& corner = rows.header[0];
  if (first_word_among(corner, {"gene", "genes", "geneid", "symbol", "probe", "ensembl", "feature", "ref"}))
    return true;
  if (is_mixed || rank_as_sample(corner) || rank_as_patient(corner) ||
      first_word_among(corner, {"cell", "barcode"}))
    return false;
  const size_t in_rows = count_likely_genes(rows.names) * columns.size();
  const size_t in_columns = count_likely_genes(columns) * rows.names.size();
  // Genes in rows is the custom.
  return in_rows >= in_columns;
}

Setting as_features(const Names& header, const Indices& columns) {
  if (columns.size() < 5 || columns.back() - columns[0] >= columns.size())
    return one_or_list("features", pick(header, columns));
  Setting range{.key = "features"};
  range.set(Setting::scalar("from", header[columns[0]]));
  range.set(Setting::scalar("to", header[columns.back()]));
  return range;
}

}  // namespace

TableLayout guess_layout(const Path& path, const std::vector<MetadataFile>& metadata) {
  const FirstRows rows = read_first_rows(path);
  const Names columns(rows.header.begin() + 1, rows.header.end());
  const Indices numeric =
      indices_where(rows.header.size(), [&](size_t j) { return j > 0 && rows.numeric[j]; });
  Indices values = numeric;
  std::erase_if(values, [&](uint32_t j) { return suggests_metadata(rows.header[j]); });
  const size_t set_aside = numeric.size() - values.size();
  // Where most columns are so named, as with group_1 and group_2, they are samples.
  const bool is_mixed = numeric.size() < columns.size() || (set_aside > 0 && set_aside <= values.size());
  TableLayout layout{.genes_in_rows = rows_look_like_genes(rows, columns, is_mixed)};
  for (const MetadataFile& file : metadata) {
    const bool names_columns = file.matches(columns) > 0;
    if (layout.is_certain || names_columns == (file.matches(rows.names) > 0)) continue;
    layout.genes_in_rows = names_columns;
    layout.is_certain = true;
  }
  if (layout.genes_in_rows ? numeric.empty() : values.empty()) return {.has_values = false};
  // Text that repeats beside row numbers cannot name the rows.
  const bool unnamed = distinct(rows.names).size() < rows.names.size() && names_follow_row_numbers(path);
  if (!layout.genes_in_rows && (is_mixed || unnamed)) layout.features = as_features(rows.header, values);
  return layout;
}

}  // namespace phenoproof
