#include "harness/io/h5ad_reader.hpp"

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/io/hdf5.hpp"

namespace phenoproof {
namespace {

// Matrices are read in pieces of about this many values, so that they are never held twice or dense.
constexpr size_t kPieceSize = size_t{1} << 21U;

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

void check_finite(const std::vector<float>& values, const Hdf5Object& object) {
  const auto bad =
      std::find_if(values.begin(), values.end(), [](float value) { return !std::isfinite(value); });
  if (bad != values.end())
    throw InputError("{}: it holds {}. A matrix cannot have missing or infinite values.", object.where(),
                     *bad);
}

SparseRows read_dense(const Hdf5Object& object) {
  const std::vector<size_t> shape = object.shape();
  if (shape.size() != 2 || shape[1] == 0)
    throw InputError("{}: it is not a matrix of cells by genes.", object.where());
  const size_t piece_rows = (kPieceSize / shape[1] / object.chunk_rows() + 1) * object.chunk_rows();
  SparseRows matrix(shape[1]);
  SparseRow row;
  for (size_t first = 0; first < shape[0]; first += piece_rows) {
    const std::vector<float> values = object.read<float>(first, std::min(piece_rows, shape[0] - first));
    check_finite(values, object);
    for (size_t start = 0; start < values.size(); start += shape[1]) {
      row.resize(0);
      for (size_t j = 0; j < shape[1]; ++j) {
        if (values[start + j] != 0) row.add(j, values[start + j]);
      }
      matrix.append(row);
    }
  }
  return matrix;
}

std::vector<size_t> read_offsets(const Hdf5Object& group, size_t rows) {
  const std::vector<int64_t> offsets = group.child("indptr").read<int64_t>();
  const std::vector<size_t> stored = group.child("data").shape();
  if (offsets.size() != rows + 1 || offsets[0] != 0 || !std::is_sorted(offsets.begin(), offsets.end()) ||
      stored.size() != 1 || stored != group.child("indices").shape() ||
      static_cast<size_t>(offsets.back()) > stored[0]) {
    throw InputError("{}: the file is corrupt: its offsets (indptr) do not fit its shape and values.",
                     group.where());
  }
  return {offsets.begin(), offsets.end()};
}

SparseRows read_compressed(const Hdf5Object& group, size_t rows, size_t columns) {
  const std::vector<size_t> offsets = read_offsets(group, rows);
  SparseRows matrix(columns);
  matrix.reserve(offsets.back());
  SparseRow row;
  for (size_t first = 0, last = 0; first < rows; first = last) {
    const size_t start = offsets[first];
    while (last < rows && offsets[last] - start < kPieceSize) ++last;
    const std::vector<float> values = group.child("data").read<float>(start, offsets[last] - start);
    const std::vector<int64_t> indices = group.child("indices").read<int64_t>(start, offsets[last] - start);
    check_finite(values, group);
    for (const int64_t index : indices) {
      if (static_cast<size_t>(index) >= columns)
        throw InputError("{}: the file is corrupt: index {} is outside the matrix.", group.where(), index);
    }
    for (size_t i = first; i < last; ++i) {
      row.columns.assign(indices.data() + (offsets[i] - start), indices.data() + (offsets[i + 1] - start));
      row.values.assign(values.data() + (offsets[i] - start), values.data() + (offsets[i + 1] - start));
      matrix.append(row);
    }
  }
  return matrix;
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

Names list_matrices(const Hdf5Object& file) {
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

}  // namespace

Dataset read_h5ad(const Path& path, const std::string& matrix) {
  const Hdf5Object file = Hdf5Object::open(path);
  if (!file.has("obs")) throw InputError("{}: it has no 'obs', so it is not an AnnData file.", path.string());
  Dataset dataset{.cells = read_index(file.child("obs")), .other_matrices = list_matrices(file)};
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
    dataset.genes = read_index(file.child(matrix == "raw" ? "raw/var" : "var"));
  }
  if (dataset.matrix.rows() != dataset.cells.size() || dataset.matrix.columns() != dataset.genes.size()) {
    throw InputError("{}: {} is {} by {}, but the file names {} and {}.", path.string(), matrix,
                     dataset.matrix.rows(), dataset.matrix.columns(), count_of(dataset.cells.size(), "cell"),
                     count_of(dataset.genes.size(), "gene"));
  }
  return dataset;
}

}  // namespace phenoproof
