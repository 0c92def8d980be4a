#include "harness/io/loom_reader.hpp"

#include <pugixml.hpp>

#include "harness/core/error.hpp"
#include "harness/io/hdf5_frame.hpp"
#include "harness/io/hdf5_matrix.hpp"

namespace phenoproof {
namespace {

// Version 2 writes what is not ASCII as in XML: &#947; for a gamma.
Names unescaped(Names texts) {
  for (std::string& text : texts) {
    if (!text.contains("&#")) continue;
    std::string escaped;
    for (const char letter : text) escaped += letter == '<' ? "&lt;" : std::string{letter};
    pugi::xml_document document;
    if (document.load_string(escaped.c_str(), pugi::parse_fragment | pugi::parse_escapes))
      text = document.text().get();
  }
  return texts;
}

std::string column_of_names(const Hdf5Frame& frame, const Names& usual) {
  if (const std::optional<std::string> found = frame.find(usual)) return *found;
  throw InputError("{}: it has no names. Expected one of {}; found {}.", frame.where(), list_some(usual, 10),
                   list_some(frame.columns(), 10));
}

Names layers_of(const Hdf5Object& file) {
  Names names = file.has("matrix") ? Names{"X"} : Names{};
  append(names, file.paths_in("layers"));
  return names;
}

}  // namespace

Names loom_matrices(const Path& path) { return layers_of(Hdf5Object::open(path)); }

Dataset read_loom(const Path& path, const H5adOptions& options) {
  const Hdf5Object file = Hdf5Object::open(path);
  Dataset dataset{.other_matrices = layers_of(file)};
  if (std::erase(dataset.other_matrices, options.matrix) == 0) {
    throw InputError("{}: it has no matrix '{}'. {}", path.string(), options.matrix,
                     suggest(options.matrix, dataset.other_matrices));
  }
  const Hdf5Frame cells(file, "col_attrs");
  const std::string index =
      column_of_names(cells, {"CellID", "obs_names", "cell_names", "cell_id", "colnames", "barcode"});
  dataset.cells = unescaped(cells.names(index));
  Names columns = cells.columns();
  std::erase(columns, index);
  for (const auto& [name, column] : cells.read(columns, dataset.cells.size()))
    dataset.metadata[name] = Column(unescaped(column.levels()), column.codes());

  const Hdf5Frame genes(file, "row_attrs");
  dataset.genes = unescaped(genes.names(
      column_of_names(genes, {"Gene", "var_names", "gene_names", "gene_name", "rownames", "Accession"})));
  genes.describe_genes(options.symbols, dataset);
  const Hdf5Object matrix = file.child(options.matrix == "X" ? "matrix" : options.matrix);
  if (matrix.shape() != std::vector{dataset.genes.size(), dataset.cells.size()}) {
    throw InputError("{}: it is not a matrix of the file's {} by its {}.", matrix.where(),
                     count_of(dataset.genes.size(), "gene"), count_of(dataset.cells.size(), "cell"));
  }
  dataset.matrix = read_dense(matrix).transposed();
  layouts_in(file, "col_attrs", dataset.cells.size()).choose(options.embedding, dataset);
  return dataset;
}

}  // namespace phenoproof
