#include "harness/io/hdf5_frame.hpp"

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"

namespace phenoproof {
namespace {

Indices read_codes(const Hdf5Object& codes, size_t categories) {
  Indices checked;
  for (const int64_t code : codes.read<int64_t>()) {
    if ((code < -1 && code != kMissingInR) || code >= static_cast<int64_t>(categories))
      throw InputError("{}: it has the code {}, but only {} categories.", codes.where(), code, categories);
    checked.push_back(code < 0 ? kAbsent : static_cast<uint32_t>(code));
  }
  return checked;
}

// Plain values, or values with a mask of the missing ones.
Names read_masked(const Hdf5Object& object) {
  if (!object.is_group()) return object.read_text();
  Names values = object.child("values").read_text();
  const std::vector<int64_t> mask = object.child("mask").read<int64_t>();
  if (mask.size() != values.size())
    throw InputError("{}: its mask and values differ in length.", object.where());
  for (size_t i = 0; i < values.size(); ++i) {
    if (mask[i] != 0) values[i].clear();
  }
  return values;
}

}  // namespace

Hdf5Frame::Hdf5Frame(const Hdf5Object& file, const std::string& name, const std::string& labels)
    : frame_(file.child(name)) {
  if (!frame_.is_group()) throw InputError("{}: expected a table, found an array.", where());
  if (frame_.is_compound() && file.has(labels)) labels_ = file.child(labels);
}

std::string Hdf5Frame::index() const {
  const Names named = frame_.is_compound() ? frame_.children() : frame_.attribute("_index");
  return named.empty() ? "_index" : named[0];
}

Names Hdf5Frame::columns() const {
  if (frame_.has_attribute("column-order")) return frame_.attribute("column-order");
  Names names = frame_.children();
  std::erase(names, index());
  std::erase(names, "__categories");
  return names;
}

std::optional<std::string> Hdf5Frame::find(const Names& candidates) const {
  const Names names = frame_.children();
  for (const std::string& candidate : candidates) {
    for (const std::string& name : names) {
      if (lower_case(name) == lower_case(candidate)) return name;
    }
  }
  return {};
}

Hdf5Frame::Coded Hdf5Frame::read_coded(const std::string& name) const {
  const auto categorical = [](const Hdf5Object& codes, const Hdf5Object& categories) {
    Coded coded{read_masked(categories), {}};
    coded.codes = read_codes(codes, coded.levels.size());
    return coded;
  };
  const Hdf5Object column = frame_.child(name);
  if (column.has("codes")) return categorical(column.child("codes"), column.child("categories"));
  if (frame_.has("__categories/" + name)) return categorical(column, frame_.child("__categories/" + name));
  if (labels_ && labels_->has(name + "_categories"))
    return categorical(column, labels_->child(name + "_categories"));
  Coded plain{read_masked(column), {}};
  plain.codes = all_indices(plain.levels.size());
  return plain;
}

Names Hdf5Frame::values(const std::string& column) const {
  const Coded coded = read_coded(column);
  Names values;
  values.reserve(coded.codes.size());
  for (const uint32_t code : coded.codes)
    values.emplace_back(code == kAbsent ? "" : trim(coded.levels[code]));
  return values;
}

Names Hdf5Frame::names(const std::string& column) const {
  Names names = values(column);
  if (const std::optional<size_t> nameless = position_of(names, ""))
    throw InputError("{}: entry {} has no name.", where(), *nameless + 1);
  return names;
}

Table Hdf5Frame::read(const Names& columns, size_t rows) const {
  Names flat;
  for (const std::string& name : columns) {
    const std::vector<size_t> shape = frame_.child(name).shape();
    if (shape.size() < 2 || (shape.size() == 2 && shape[1] == 1)) flat.push_back(name);
  }
  std::vector<Column> read(flat.size());
  parallel_for(flat.size(), [&](size_t j) {
    auto lock = lock_hdf5();
    Coded coded = read_coded(flat[j]);
    lock.unlock();
    if (coded.codes.size() != rows)
      throw InputError("{}/{}: it has {} for {}.", where(), flat[j], count_of(coded.codes.size(), "value"),
                       count_of(rows, "row"));
    read[j] = Column(coded.levels, std::move(coded.codes));
  });
  Table table;
  for (size_t j = 0; j < flat.size(); ++j) table[flat[j]] = std::move(read[j]);
  return table;
}

void Hdf5Frame::describe_genes(const std::string& symbols, Dataset& dataset) const {
  // The first of these columns that says more than the genes' names do.
  const auto read_first = [&](const Names& candidates) {
    for (const std::string& candidate : candidates) {
      const std::optional<std::string> name = frame_.has(candidate) ? candidate : find({candidate});
      Names found = name ? values(*name) : Names{};
      if (found.size() == dataset.genes.size() && found != dataset.genes) return found;
    }
    return Names{};
  };
  if (!symbols.empty() && !frame_.has(symbols))
    throw InputError("{}: it has no column '{}'. {}", where(), symbols, suggest(symbols, columns()));
  const Names ids{"gene_ids", "gene_id", "ensembl_id", "ensembl_ids", "ensembl", "feature_id", "accession"};
  Names usual{"feature_name", "gene_symbols", "gene_symbol", "symbol",
              "gene_names",   "gene_name",    "hgnc_symbol"};
  usual.insert(dataset.genes.empty() || looks_like_id(dataset.genes[0]) ? usual.end() : usual.begin(),
               ids.begin(), ids.end());
  dataset.other_names = read_first(symbols.empty() ? usual : Names{symbols});
  dataset.biotypes = read_first({"feature_type", "gene_biotype", "gene_type", "biotype", "feature_biotype"});
}

void read_embedding(const Hdf5Object& file, const std::string& group, const std::string& named,
                    Dataset& dataset) {
  const size_t cells = dataset.cells.size();
  Names candidates;
  for (const std::string_view usual : {"X_umap", "umap", "UMAP", "X_tsne", "tsne", "TSNE"})
    candidates.push_back(fmt::format("{}/{}", group, usual));
  for (const std::string& name : named.empty() ? candidates : Names{named}) {
    const std::vector<size_t> shape = file.has(name) ? file.child(name).shape() : std::vector<size_t>{};
    if (shape.size() != 2 || shape[0] != cells || shape[1] < 2) continue;
    const std::vector<float> values = file.child(name).read<float>();
    for (size_t i = 0; i < cells; ++i)
      dataset.embedding.push_back({values[i * shape[1]], values[i * shape[1] + 1]});
    std::string plain = name.substr(name.rfind('/') + 1);
    if (plain.starts_with("X_")) plain.erase(0, 2);
    dataset.embedding_name = lower_case(plain) == "umap"   ? "UMAP"
                             : lower_case(plain) == "tsne" ? "t-SNE"
                                                           : plain;
    return;
  }
  if (named.empty()) return;
  throw InputError("{} has no embedding '{}'. {}", file.where(), named, suggest(named, file.paths_in(group)));
}

}  // namespace phenoproof
