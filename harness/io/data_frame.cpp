#include "harness/io/data_frame.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"

namespace phenoproof {

std::optional<std::string> DataFrame::find(const Names& candidates) const {
  const Names names = columns();
  for (const std::string& candidate : candidates) {
    if (position_of(names, candidate)) return candidate;
    for (const std::string& name : names) {
      if (lower_case(name) == lower_case(candidate)) return name;
    }
  }
  return {};
}

Names DataFrame::values(const std::string& column) const {
  Coded coded = read_coded(column);
  for (std::string& level : coded.levels) {
    if (trim(level).size() < level.size()) level = std::string(trim(level));
  }
  if (!coded.codes) return std::move(coded.levels);
  Names values;
  values.reserve(coded.codes->size());
  for (const uint32_t code : *coded.codes) values.push_back(code == kAbsent ? "" : coded.levels[code]);
  return values;
}

Names DataFrame::names(const std::string& column) const {
  Names names = values(column);
  if (const std::optional<size_t> nameless = position_of(names, ""))
    throw InputError("{}: entry {} has no name.", where(), *nameless + 1);
  return names;
}

Table DataFrame::read(const Names& columns, size_t rows) const {
  Names flat = columns;
  std::erase_if(flat, [&](const std::string& name) { return !has_one_value_a_row(name); });
  std::vector<Column> read(flat.size());
  parallel_for(flat.size(), [&](size_t j) {
    Coded coded = read_coded(flat[j]);
    read[j] = coded.codes ? Column(coded.levels, std::move(*coded.codes)) : Column(coded.levels);
    if (read[j].size() != rows)
      throw InputError("{}/{}: it has {} for {}.", where(), flat[j], count_of(read[j].size(), "value"),
                       count_of(rows, "row"));
  });
  Table table;
  for (size_t j = 0; j < flat.size(); ++j) table[flat[j]] = std::move(read[j]);
  return table;
}

void DataFrame::describe_genes(const std::string& symbols, Dataset& dataset) const {
  const Names present = columns();
  // The first of these columns that says more than the genes' names do.
  const auto read_first = [&](const Names& candidates) {
    for (const std::string& candidate : candidates) {
      const std::optional<std::string> name = present.empty() ? std::nullopt : find({candidate});
      Names found = name ? values(*name) : Names{};
      if (found.size() == dataset.genes.size() && found != dataset.genes) return found;
    }
    return Names{};
  };
  if (!symbols.empty() && symbols != index() && !position_of(present, symbols))
    throw InputError("{}: it has no column '{}'. {}", where(), symbols, suggest(symbols, present));
  const Names ids{"gene_ids", "gene_id", "ensembl_id", "ensembl_ids", "ensembl", "feature_id", "accession"};
  Names usual{"feature_name", "gene_symbols", "gene_symbol", "symbol",
              "gene_names",   "gene_name",    "hgnc_symbol"};
  usual.insert(dataset.genes.empty() || looks_like_id(dataset.genes[0]) ? usual.end() : usual.begin(),
               ids.begin(), ids.end());
  dataset.other_names = read_first(symbols.empty() ? usual : Names{symbols});
  dataset.biotypes = read_first({"feature_type", "gene_biotype", "gene_type", "biotype", "feature_biotype"});
}

std::string real_text(float value) { return std::isnan(value) ? "" : fmt::to_string(value); }
std::string real_text(double value) { return std::isnan(value) ? "" : fmt::to_string(value); }

void Layouts::choose(const std::string& named, Dataset& dataset) const {
  const auto own_name = [](const std::string& name) { return name.substr(name.rfind('/') + 1); };
  const Names usual{"X_umap", "umap", "UMAP", "X_tsne", "tsne", "TSNE"};
  for (const std::string& wanted : named.empty() ? usual : Names{named}) {
    const auto name = std::ranges::find_if(
        names, [&](const std::string& other) { return (named.empty() ? own_name(other) : other) == wanted; });
    if (name != names.end()) dataset.embedding = read(*name);
    if (dataset.embedding.empty()) continue;
    std::string plain = own_name(wanted);
    if (plain.starts_with("X_")) plain.erase(0, 2);
    dataset.embedding_name = lower_case(plain) == "umap"   ? "UMAP"
                             : lower_case(plain) == "tsne" ? "t-SNE"
                                                           : plain;
    return;
  }
  if (!named.empty()) throw InputError("{} has no embedding '{}'. {}", where, named, suggest(named, names));
}

}  // namespace phenoproof
