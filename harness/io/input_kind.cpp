#include "harness/io/input_kind.hpp"

#include <zlib.h>

#include "harness/core/error.hpp"
#include "harness/io/h5ad_reader.hpp"
#include "harness/io/hdf5.hpp"
#include "harness/io/tenx_reader.hpp"

namespace phenoproof {
namespace {

// After any gzip has been undone. Empty if the file cannot be read, which its reader will report.
std::string first_bytes(const Path& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file(gzopen(path.c_str(), "rb"), gzclose);
  std::string bytes(32, '\0');
  const int count = file ? gzread(file.get(), bytes.data(), static_cast<unsigned>(bytes.size())) : 0;
  return bytes.substr(0, static_cast<size_t>(std::max(count, 0)));
}

InputKind kind_of_hdf5(const Path& path) {
  const Hdf5Object file = Hdf5Object::open(path);
  if (file.has("obs")) return InputKind::h5ad;
  if (file.has("col_attrs") || file.has("row_attrs")) return InputKind::loom;
  if (file.has("assays") && file.has("cell.names")) return InputKind::seurat;
  if (is_tenx_file(path)) return InputKind::tenx_h5;
  throw InputError("{}: this HDF5 file is no h5ad, 10x or loom file. It holds: {}.", path.string(),
                   list_some(file.children(), 10));
}

}  // namespace

InputKind kind_of_input(const Path& path) {
  if (is_directory(path) || !exists(path)) return InputKind::matrix_folder;
  const std::string start = first_bytes(path);
  const std::string ending =
      lower_case((path.extension() == ".gz" ? path.stem() : path).extension().string());
  if (start.starts_with("\x89HDF")) return kind_of_hdf5(path);
  if (start.starts_with("%%MatrixMarket") || ending == ".mtx") return InputKind::matrix_folder;
  if (position_of({".rds", ".rdata", ".rda", ".h5seurat"}, ending)) return InputKind::seurat;
  if (position_of({".h5ad", ".h5", ".loom"}, ending)) return kind_of_hdf5(path);
  return start.starts_with("PK\3\4") ? InputKind::workbook : InputKind::text;
}

const std::string& describe(InputKind kind) {
  static const Names descriptions{"an h5ad file", "a 10x .h5 file", "a loom file", "a matrix folder",
                                  "a text table", "a workbook",     "an R file"};
  return descriptions[static_cast<size_t>(kind)];
}

Names list_matrices(const Path& path) {
  return kind_of_input(path) == InputKind::h5ad ? h5ad_matrices(path) : Names{};
}

}  // namespace phenoproof
