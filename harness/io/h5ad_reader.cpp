#include "harness/io/h5ad_reader.hpp"

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/io/hdf5.hpp"
#include "harness/io/hdf5_matrix.hpp"

namespace phenoproof {
namespace {

Column read_categorical(const Hdf5Object& codes, const Names& categories) {
  Indices checked;
  for (const int64_t code : codes.read<int64_t>()) {
    if (code < -1 || code >= std::ssize(categories)) {
      throw InputError("{}: it has the code {}, but only {} categories.", codes.where(), code,
                       categories.size());
    }
    checked.push_back(code < 0 ? kAbsent : static_cast<uint32_t>(code));
  }
  return {categories, std::move(checked)};
}

// Plain values, or values with a mask of the missing ones.
Names read_values(const Hdf5Object& object) {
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

Column read_column(const Hdf5Object& frame, const std::string& name) {
  const Hdf5Object column = frame.child(name);
  if (column.has("codes"))
    return read_categorical(column.child("codes"), read_values(column.child("categories")));
  const std::string old_categories = "__categories/" + name;
  if (frame.has(old_categories)) return read_categorical(column, frame.child(old_categories).read_text());
  return Column(read_values(column));
}

std::string index_name(const Hdf5Object& frame) {
  if (!frame.is_group()) {
    throw InputError(
        "{}: this is the compound-table layout of anndata 0.6. Read the file with a current anndata and "
        "write it again.",
        frame.where());
  }
  const Names named = frame.attribute("_index");
  return named.empty() ? "_index" : named[0];
}

Names read_index(const Hdf5Object& frame) {
  const Column index = read_column(frame, index_name(frame));
  Names names;
  for (size_t i = 0; i < index.size(); ++i) {
    if (index.missing(i)) throw InputError("{}: entry {} has no name.", frame.where(), i + 1);
    names.push_back(index[i]);
  }
  return names;
}

Table read_metadata(const Hdf5Object& obs, size_t cells) {
  Table table;
  for (const std::string& name :
       obs.has_attribute("column-order") ? obs.attribute("column-order") : obs.children()) {
    if (name == "__categories") continue;
    table[name] = read_column(obs, name);
    if (table[name].size() != cells) {
      throw InputError("{}/{}: it has {} for {}.", obs.where(), name, count_of(table[name].size(), "value"),
                       count_of(cells, "cell"));
    }
  }
  return table;
}

SparseRows read_matrix(const Hdf5Object& object) {
  if (!object.is_group()) return read_dense(object);
  const bool old = object.has_attribute("h5sparse_format");
  const Names format = object.attribute(old ? "h5sparse_format" : "encoding-type");
  const Names shape = object.attribute(old ? "h5sparse_shape" : "shape");
  if (format.size() != 1 || shape.size() != 2 ||
      !(format[0].starts_with("csr") || format[0].starts_with("csc"))) {
    throw InputError("{}: it is not a dense, CSR or CSC matrix.", object.where());
  }
  const auto size = [&](size_t axis) {
    const double value = parse_number(shape[axis]).value_or(-1);
    if (value < 0 || value >= kAbsent)
      throw InputError("{}: the file is corrupt: a side of the matrix is {}.", object.where(), shape[axis]);
    return static_cast<size_t>(value);
  };
  if (format[0].starts_with("csr")) return read_compressed(object, size(0), size(1));
  return read_compressed(object, size(1), size(0)).transposed();
}

Names matrices_in(const Hdf5Object& file) {
  Names names;
  if (file.has("X")) names.emplace_back("X");
  if (file.has("raw/X")) names.emplace_back("raw");
  for (const std::string group : {"layers", "obsm"}) {
    if (!file.has(group)) continue;
    for (const std::string& name : file.child(group).children())
      names.push_back(fmt::format("{}/{}", group, name));
  }
  return names;
}

// The first of these columns that says more than the index does.
Names read_first(const Hdf5Object& frame, const Names& candidates, const Names& index) {
  for (const std::string& candidate : candidates) {
    for (const std::string& name : frame.children()) {
      if (lower_case(name) != lower_case(candidate)) continue;
      const Column column = read_column(frame, name);
      Names values;
      for (size_t i = 0; i < column.size(); ++i) values.push_back(column[i]);
      if (values.size() == index.size() && values != index) return values;
    }
  }
  return {};
}

void read_genes(const Hdf5Object& var, const std::string& symbols, Dataset& dataset) {
  dataset.genes = read_index(var);
  if (!symbols.empty() && !var.has(symbols))
    throw InputError("{}: it has no column '{}'. {}", var.where(), symbols, suggest(symbols, var.children()));
  const Names ids{"gene_ids", "gene_id", "ensembl_id", "ensembl_ids", "ensembl", "feature_id"};
  Names usual{"feature_name", "gene_symbols", "gene_symbol", "symbol",
              "gene_names",   "gene_name",    "hgnc_symbol"};
  usual.insert(dataset.genes.empty() || looks_like_id(dataset.genes[0]) ? usual.end() : usual.begin(),
               ids.begin(), ids.end());
  dataset.other_names = read_first(var, symbols.empty() ? usual : Names{symbols}, dataset.genes);
  dataset.biotypes = read_first(
      var, {"feature_type", "gene_biotype", "gene_type", "biotype", "feature_biotype"}, dataset.genes);
}

void read_embedding(const Hdf5Object& file, const std::string& named, Dataset& dataset) {
  const size_t cells = dataset.cells.size();
  for (const std::string& name :
       named.empty() ? Names{"obsm/X_umap", "obsm/umap", "obsm/UMAP", "obsm/X_tsne", "obsm/tsne", "obsm/TSNE"}
                     : Names{named}) {
    if (!file.has(name) || file.child(name).is_group()) continue;
    const std::vector<size_t> shape = file.child(name).shape();
    if (shape.size() != 2 || shape[0] != cells || shape[1] < 2) continue;
    const std::vector<float> values = file.child(name).read<float>();
    for (size_t i = 0; i < cells; ++i)
      dataset.embedding.push_back({values[i * shape[1]], values[i * shape[1] + 1]});
    const std::string plain = name.substr(name.starts_with("obsm/X_") ? 7 : 5);
    dataset.embedding_name = lower_case(plain) == "umap"   ? "UMAP"
                             : lower_case(plain) == "tsne" ? "t-SNE"
                                                           : plain;
    return;
  }
  if (named.empty()) return;
  throw InputError("{} has no embedding '{}'. {}", file.where(), named, suggest(named, matrices_in(file)));
}

}  // namespace

Names h5ad_matrices(const Path& path) { return matrices_in(Hdf5Object::open(path)); }

Dataset read_h5ad(const Path& path, const H5adOptions& options) {
  const std::string& matrix = options.matrix;
  const Hdf5Object file = Hdf5Object::open(path);
  if (!file.has("obs")) throw InputError("{}: it has no 'obs', so it is not an AnnData file.", path.string());
  Dataset dataset{.cells = read_index(file.child("obs")), .other_matrices = matrices_in(file)};
  if (!position_of(dataset.other_matrices, matrix)) {
    throw InputError("{}: it has no matrix '{}'. {}", path.string(), matrix,
                     suggest(matrix, dataset.other_matrices));
  }
  std::erase(dataset.other_matrices, matrix);
  dataset.metadata = read_metadata(file.child("obs"), dataset.cells.size());
  dataset.matrix = read_matrix(file.child(matrix == "raw" ? "raw/X" : matrix));
  if (matrix.starts_with("obsm/")) {
    for (size_t j = 1; j <= dataset.matrix.columns(); ++j)
      dataset.genes.push_back(fmt::format("{}_{}", matrix.substr(5), j));
  } else {
    read_genes(file.child(matrix == "raw" ? "raw/var" : "var"), options.symbols, dataset);
  }
  read_embedding(file, options.embedding, dataset);
  if (dataset.matrix.rows() != dataset.cells.size() || dataset.matrix.columns() != dataset.genes.size()) {
    throw InputError("{}: {} is {} by {}, but the file names {} and {}.", path.string(), matrix,
                     dataset.matrix.rows(), dataset.matrix.columns(), count_of(dataset.cells.size(), "cell"),
                     count_of(dataset.genes.size(), "gene"));
  }
  return dataset;
}

}  // namespace phenoproof
