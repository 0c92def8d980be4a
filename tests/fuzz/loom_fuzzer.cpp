#include "harness/io/loom_reader.hpp"
#include "tests/fuzz/damaged_files.hpp"

using namespace phenoproof;

FUZZ(bytes) {
  fuzz_layout(bytes, make_loom,
              [](const Path& path, const std::string& matrix) { return read_loom(path, {matrix}); });
}
