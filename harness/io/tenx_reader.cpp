#include "harness/io/tenx_reader.hpp"

#include "harness/core/error.hpp"
#include "harness/io/hdf5_matrix.hpp"

namespace phenoproof {
namespace {

Names matrix_groups(const Hdf5Object& file) {
  Names groups = file.children();
  std::erase_if(groups, [&](const std::string& name) {
    return !file.child(name).is_group() || !file.child(name).has("barcodes");
  });
  return groups;
}

// Antibody tags outnumber a cell's transcripts, and would decide its normalisation.
void keep_gene_expression(const Names& types, Dataset& dataset) {
  const Indices genes = indices_where(types.size(), [&](size_t j) { return types[j] == "Gene Expression"; });
  if (genes.empty() || genes.size() == types.size()) return;
  Names others = distinct(types);
  std::erase(others, "Gene Expression");
  dataset.notes.push_back(fmt::format("Left out for not being gene expression: {} ({}).",
                                      count_of(types.size() - genes.size(), "feature"), list_some(others)));
  const Matrix kept = Matrix(std::exchange(dataset.matrix, SparseRows(genes.size()))).select_columns(genes);
  SparseRow row;
  for (size_t cell = 0; cell < kept.rows(); ++cell) {
    kept.read(cell, row);
    dataset.matrix.append(row);
  }
  dataset.genes = pick(dataset.genes, genes);
  dataset.other_names = pick(dataset.other_names, genes);
}

}  // namespace

bool is_tenx_file(const Path& path) {
  const Hdf5Object file = Hdf5Object::open(path);
  return !file.has("obs") && !matrix_groups(file).empty();
}

Dataset read_tenx(const Path& path, const std::string& genome) {
  const Hdf5Object file = Hdf5Object::open(path);
  const Names groups = matrix_groups(file);
  if (genome.empty() ? groups.size() != 1 : !position_of(groups, genome)) {
    throw InputError("{}: set 'matrix' to one of its genomes: {}.", path.string(), list_some(groups));
  }
  const Hdf5Object group = file.child(genome.empty() ? groups[0] : genome);
  const bool version_3 = group.has("features");
  Dataset dataset{.cells = group.child("barcodes").read_text(),
                  .genes = group.child(version_3 ? "features/name" : "gene_names").read_text(),
                  .other_names = group.child(version_3 ? "features/id" : "genes").read_text()};
  const Names types = group.has("features/feature_type") ? group.child("features/feature_type").read_text()
                                                         : Names(dataset.genes.size());
  const std::vector<int64_t> named{std::ssize(dataset.genes), std::ssize(dataset.cells)};
  if (group.child("shape").read<int64_t>() != named || dataset.other_names.size() != dataset.genes.size() ||
      types.size() != dataset.genes.size()) {
    throw InputError("{}: the file is corrupt: its shape does not fit its {} and {}.", group.where(),
                     count_of(dataset.genes.size(), "gene"), count_of(dataset.cells.size(), "barcode"));
  }
  dataset.matrix = read_compressed(group, dataset.cells.size(), dataset.genes.size());
  keep_gene_expression(types, dataset);
  return dataset;
}

}  // namespace phenoproof
