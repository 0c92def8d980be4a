#include "harness/io/anndata.hpp"

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/data/number_reader.hpp"
#include "harness/io/feature_types.hpp"

namespace phenoproof {
namespace {

// As scanpy keeps them from a 10x file.
FeatureTypes types_in(const DataFrame& var) {
  const std::optional<std::string> column = var.find({"feature_types"});
  return {column ? var.values(*column) : Names{}};
}

void read_frame_as_matrix(const DataFrame& frame, Dataset& dataset) {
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

}  // namespace

// Those of X, if it has several.
Names AnnData::feature_types() const {
  const Names types = position_of(matrices(), "X") ? types_in(*frame("var")).choices() : Names{};
  return types.size() > 1 ? types : Names{};
}

Names AnnData::choices() const {
  Names names = matrices();
  append(names, feature_types());
  return names;
}

void AnnData::read_values(const std::string& matrix, Dataset& dataset) const {
  if (const auto [rows, columns] = shape(matrix);
      rows != dataset.cells.size() || columns != dataset.genes.size()) {
    throw InputError("{}: {} is {} by {}, but the file names {} and {}.", where(), matrix, rows, columns,
                     count_of(dataset.cells.size(), "cell"), count_of(dataset.genes.size(), "gene"));
  }
  dataset.matrix = values(matrix);
}

void AnnData::read_measurements(const std::string& matrix, Dataset& dataset) const {
  if (const std::unique_ptr<DataFrame> table = frame(matrix)) return read_frame_as_matrix(*table, dataset);
  const size_t columns = shape(matrix)[1];
  // These columns have no stored names, so nothing else bounds their number.
  constexpr size_t most_columns = 2'000'000;
  if (columns > most_columns)
    throw InputError("{}: {} has {}, beyond the limit of {}.", where(), matrix, count_of(columns, "column"),
                     count_of(most_columns, "column"));
  for (size_t j = 1; j <= columns; ++j) dataset.genes.push_back(fmt::format("{}_{}", matrix.substr(5), j));
  read_values(matrix, dataset);
}

Dataset AnnData::read(const H5adOptions& options) const {
  const std::string& matrix = options.matrix;
  Dataset dataset{.other_matrices = matrices(), .log_base = log_base()};
  const bool names_type = std::erase(dataset.other_matrices, matrix) == 0;
  if (names_type && !position_of(feature_types(), matrix))
    throw InputError("{}: it has no matrix '{}'. {}", where(), matrix, suggest(matrix, choices()));
  const std::unique_ptr<DataFrame> obs = frame("obs");
  dataset.cells = obs->names(obs->index());
  dataset.metadata = obs->read(obs->columns(), dataset.cells.size());
  if (!names_type && matrix.starts_with("obsm/")) {
    read_measurements(matrix, dataset);
  } else {
    const std::unique_ptr<DataFrame> var = frame(!names_type && matrix == "raw" ? "raw" : "var");
    dataset.genes = var->names(var->index());
    var->describe_genes(options.symbols, dataset);
    read_values(names_type ? "X" : matrix, dataset);
    types_in(*var).keep(names_type ? matrix : "", dataset, var->where());
  }
  layouts(dataset.cells.size()).choose(options.embedding, dataset);
  return dataset;
}

}  // namespace phenoproof
