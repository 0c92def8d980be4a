#include "harness/io/input_kind.hpp"

#include "harness/core/error.hpp"
#include "harness/io/byte_stream.hpp"
#include "harness/io/h5ad_reader.hpp"
#include "harness/io/hdf5.hpp"
#include "harness/io/loom_reader.hpp"
#include "harness/io/tenx_folder.hpp"
#include "harness/io/tenx_reader.hpp"

namespace phenoproof {
namespace {

InputKind kind_of_hdf5(const Path& path) {
  const Hdf5Object file = Hdf5Object::open(path);
  if (file.has("obs")) return InputKind::h5ad;
  if (file.has("col_attrs") || file.has("row_attrs")) return InputKind::loom;
  if (file.has("assays") && file.has("cell.names")) return InputKind::seurat;
  if (!tenx_groups(file).empty()) return InputKind::tenx_h5;
  throw InputError("{}: this HDF5 file is no h5ad, 10x or loom file. It holds: {}.", path.string(),
                   list_some(file.children(), 10));
}

}  // namespace

std::string first_bytes(const Path& path) {
  std::string bytes(32, '\0');
  bytes.resize(ByteStream(path).read(bytes.data(), bytes.size()));
  return bytes;
}

InputKind kind_of_input(const Path& path) {
  if (is_directory(path) && (exists(path / ".zgroup") || exists(path / "zarr.json")))
    throw InputError("{}: a Zarr store cannot be read. Save it with anndata's write_h5ad.", path.string());
  if (is_directory(path) || !exists(path)) return InputKind::matrix_folder;
  // Looking into a pipe would use up its start.
  if (!is_regular_file(path)) return InputKind::text;
  const std::string start = first_bytes(path);
  const std::string ending =
      lower_case((path.extension() == ".gz" ? path.stem() : path).extension().string());
  if (start.starts_with("\x89HDF")) {
    if (path.extension() != ".gz") return kind_of_hdf5(path);
    throw InputError("{}: an HDF5 file cannot be read while it is gzipped. Unpack it with gunzip.",
                     path.string());
  }
  if (start.starts_with("%%MatrixMarket") || is_matrix_file(path)) return InputKind::matrix_folder;
  if (start.starts_with("RDX2\n") || start.starts_with("RDX3\n") ||
      start.starts_with(std::string_view("X\n\0", 3)) ||
      position_of({".rds", ".rdata", ".rda", ".h5seurat"}, ending))
    return InputKind::seurat;
  if (position_of({".h5ad", ".h5", ".loom"}, ending)) return kind_of_hdf5(path);
  return start.starts_with("PK\3\4") ? InputKind::workbook : InputKind::text;
}

const std::string& describe(InputKind kind) {
  static const Names descriptions{"an h5ad file", "a 10x .h5 file", "a loom file", "a matrix folder",
                                  "a text table", "a workbook",     "an R file"};
  return descriptions[static_cast<size_t>(kind)];
}

Names list_matrices(const Path& path) {
  switch (kind_of_input(path)) {
    case InputKind::h5ad:
      return h5ad_matrices(path);
    case InputKind::tenx_h5:
      return tenx_matrices(path);
    case InputKind::loom:
      return loom_matrices(path);
    case InputKind::matrix_folder:
      return MatrixFolder(path).matrices();
    default:
      return {};
  }
}

}  // namespace phenoproof
