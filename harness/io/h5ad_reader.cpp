#include "harness/io/h5ad_reader.hpp"

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/data/number_reader.hpp"
#include "harness/io/feature_types.hpp"
#include "harness/io/hdf5_frame.hpp"
#include "harness/io/hdf5_matrix.hpp"
#include "harness/io/input_limits.hpp"

namespace phenoproof {
namespace {

struct StoredMatrix {
  Hdf5Object object;
  size_t rows = 0;
  size_t columns = 0;
  bool by_column = false;

  explicit StoredMatrix(Hdf5Object stored) : object(std::move(stored)) {
    std::vector<size_t> shape = object.shape();
    const bool old = object.has_attribute("h5sparse_format");
    const Names format = object.attribute(old ? "h5sparse_format" : "encoding-type");
    if (object.is_group() && format.size() == 1 &&
        (format[0].starts_with("csr") || format[0].starts_with("csc"))) {
      by_column = format[0].starts_with("csc");
      for (const std::string& side : object.attribute(old ? "h5sparse_shape" : "shape")) {
        const double value = parse_number(side).value_or(-1);
        if (value < 0 || value > kLongestSide) {
          throw InputError("{}: the file is corrupt: a side of the matrix is {}, and the limit is {}.",
                           object.where(), side, count_of(kLongestSide, "name"));
        }
        shape.push_back(static_cast<size_t>(value));
      }
    }
    if (shape.size() != 2) throw InputError("{}: it is not a dense, CSR or CSC matrix.", object.where());
    rows = shape[0];
    columns = shape[1];
  }

  SparseRows read(size_t cells, size_t genes) const {
    if (rows != cells || columns != genes) {
      throw InputError("{}: it is {} by {}, but the file names {} and {}.", object.where(), rows, columns,
                       count_of(cells, "cell"), count_of(genes, "gene"));
    }
    if (!object.is_group()) return read_dense(object);
    return by_column ? read_compressed(object, columns, rows).transposed()
                     : read_compressed(object, rows, columns);
  }
};

Names matrices_in(const Hdf5Object& file) {
  Names names;
  if (file.has("X")) names.emplace_back("X");
  if (file.has("raw/X") || file.has("raw.X")) names.emplace_back("raw");
  for (const std::string group : {"layers", "obsm"}) append(names, file.paths_in(group));
  return names;
}

// As scanpy keeps them from a 10x file.
FeatureTypes types_in(const Hdf5Frame& var) {
  const std::optional<std::string> column = var.find({"feature_types"});
  return {column ? var.values(*column) : Names{}};
}

void read_expression(const Hdf5Object& file, const H5adOptions& options, bool names_type, Dataset& dataset) {
  const std::string prefix = options.matrix != "raw" ? "" : file.has("raw.X") ? "raw." : "raw/";
  const Hdf5Frame var(file, prefix + "var", prefix.empty() ? "uns" : "raw.cat");
  dataset.genes = var.names(var.index());
  var.describe_genes(options.symbols, dataset);
  const StoredMatrix stored(file.child(names_type || !prefix.empty() ? prefix + "X" : options.matrix));
  dataset.matrix = stored.read(dataset.cells.size(), dataset.genes.size());
  types_in(var).keep(names_type ? options.matrix : "", dataset, var.where());
}

void read_frame_as_matrix(const Hdf5Object& file, const std::string& name, Dataset& dataset) {
  const Hdf5Frame frame(file, name);
  FeatureTable table;
  for (const auto& [column, values] : frame.read(frame.columns(), dataset.cells.size())) {
    const std::string where = frame.where() + "/" + column;
    table.names.push_back(column);
    for (const double number : table.values.emplace_back(numbers_in(values, where))) {
      if (!std::isfinite(static_cast<float>(number)))
        throw InputError("{}: a matrix cannot have missing or infinite values.", where);
    }
  }
  dataset.genes = table.names;
  dataset.matrix = SparseRows(table.names.size());
  SparseRow row;
  for (size_t i = 0; i < dataset.cells.size(); ++i) {
    row.resize(0);
    for (size_t j = 0; j < table.values.size(); ++j) row.add(j, static_cast<float>(table.values[j][i]));
    dataset.matrix.append(row);
  }
}

void read_measurements(const Hdf5Object& file, const std::string& name, Dataset& dataset) {
  if (file.child(name).attribute("encoding-type") == Names{"dataframe"})
    return read_frame_as_matrix(file, name, dataset);
  const StoredMatrix stored(file.child(name));
  // These columns have no stored names, so nothing else bounds their number.
  constexpr size_t most_columns = 2'000'000;
  if (stored.columns > most_columns)
    throw InputError("{}: it has {}, beyond the limit of {}.", stored.object.where(),
                     count_of(stored.columns, "column"), count_of(most_columns, "column"));
  dataset.matrix = stored.read(dataset.cells.size(), stored.columns);
  for (size_t j = 1; j <= stored.columns; ++j)
    dataset.genes.push_back(fmt::format("{}_{}", name.substr(5), j));
}

// The feature types of X, if it has several.
Names types_of_x(const Hdf5Object& file) {
  const Names types = file.has("X") && file.has("var") ? types_in(Hdf5Frame(file, "var")).choices() : Names{};
  return types.size() > 1 ? types : Names{};
}

}  // namespace

Names h5ad_matrices(const Path& path) {
  const Hdf5Object file = Hdf5Object::open(path);
  Names names = matrices_in(file);
  append(names, types_of_x(file));
  return names;
}

Dataset read_h5ad(const Path& path, const H5adOptions& options) {
  const std::string& matrix = options.matrix;
  const Hdf5Object file = Hdf5Object::open(path);
  if (!file.has("obs")) throw InputError("{}: it has no 'obs', so it is not an AnnData file.", path.string());
  Dataset dataset{.other_matrices = matrices_in(file)};
  const bool names_type = std::erase(dataset.other_matrices, matrix) == 0;
  if (names_type && !position_of(types_of_x(file), matrix))
    throw InputError("{}: it has no matrix '{}'. {}", path.string(), matrix,
                     suggest(matrix, h5ad_matrices(path)));
  const Hdf5Frame obs(file, "obs");
  dataset.cells = obs.names(obs.index());
  dataset.metadata = obs.read(obs.columns(), dataset.cells.size());
  if (matrix.starts_with("obsm/")) {
    read_measurements(file, matrix, dataset);
  } else {
    read_expression(file, options, names_type, dataset);
  }
  read_embedding(file, "obsm", options.embedding, dataset);
  return dataset;
}

}  // namespace phenoproof
