#include "harness/io/tenx_reader.hpp"

#include "harness/core/error.hpp"
#include "harness/io/feature_types.hpp"
#include "harness/io/hdf5_matrix.hpp"

namespace phenoproof {
namespace {

Names text_if_present(const Hdf5Object& group, const std::string& name) {
  return group.has(name) ? group.child(name).read_text() : Names{};
}

FeatureTypes types_of(const Hdf5Object& group) {
  return {text_if_present(group, "features/feature_type"), text_if_present(group, "features/genome")};
}

}  // namespace

Names tenx_groups(const Hdf5Object& file) {
  Names groups = file.children();
  std::erase_if(groups, [&](const std::string& name) { return !file.has(name + "/barcodes"); });
  return groups;
}

Names tenx_matrices(const Path& path) {
  const Hdf5Object file = Hdf5Object::open(path);
  const Names groups = tenx_groups(file);
  return groups.size() == 1 && file.has(groups[0] + "/features") ? types_of(file.child(groups[0])).choices()
                                                                 : groups;
}

Dataset read_tenx(const Path& path, const std::string& matrix) {
  const Hdf5Object file = Hdf5Object::open(path);
  const Names groups = tenx_groups(file);
  if (groups.empty()) throw InputError("{}: it has no 'barcodes', so it is not a 10x file.", path.string());
  const bool names_group = position_of(groups, matrix).has_value();
  if (!names_group && (groups.size() > 1 || (!matrix.empty() && !file.has(groups[0] + "/features"))))
    throw InputError("{}: set 'matrix' to one of its genomes: {}.", path.string(), list_some(groups));
  const Hdf5Object group = file.child(names_group ? matrix : groups[0]);
  const bool version_3 = group.has("features");
  Dataset dataset{.cells = group.child("barcodes").read_text(),
                  .genes = group.child(version_3 ? "features/name" : "gene_names").read_text(),
                  .other_names = text_if_present(group, version_3 ? "features/id" : "genes")};
  if (dataset.other_names == dataset.genes) dataset.other_names.clear();
  if (group.child("shape").read<int64_t>() !=
      std::vector{std::ssize(dataset.genes), std::ssize(dataset.cells)}) {
    throw InputError("{}: the file is corrupt: its shape does not fit its {} and {}.", group.where(),
                     count_of(dataset.genes.size(), "gene"), count_of(dataset.cells.size(), "barcode"));
  }
  dataset.matrix = read_compressed(group, dataset.cells.size(), dataset.genes.size());
  types_of(group).keep(names_group ? "" : matrix, dataset, group.where());
  return dataset;
}

}  // namespace phenoproof
