#include "harness/io/tenx_folder.hpp"
#include "tests/fuzz/fuzzing.hpp"
#include "tests/support/hdf5_files.hpp"

using namespace phenoproof;

// The bytes are a folder's barcodes, features and matrix, parted by bars.
FUZZ(bytes) {
  Path path;
  for (const std::string_view ending : {"_barcodes.tsv", "_features.tsv", "_matrix.mtx"}) {
    const std::string_view part = ending == "_matrix.mtx" ? bytes : bytes.substr(0, bytes.find('|'));
    path = as_file(part, ending);
    bytes.remove_prefix(std::min(bytes.size(), part.size() + 1));
  }
  accepts([&] { require(is_consistent(MatrixFolder(path).read())); });
}
