#include "harness/io/h5ad_reader.hpp"
#include "tests/fuzz/damaged_files.hpp"

using namespace phenoproof;

FUZZ(bytes) {
  fuzz_layout(bytes, make_h5ad,
              [](const Path& path, const std::string& matrix) { return read_h5ad(path, {matrix}); });
}
