#include "harness/io/tenx_reader.hpp"
#include "tests/fuzz/damaged_files.hpp"

using namespace phenoproof;

FUZZ(bytes) {
  fuzz_layout(bytes, make_tenx,
              [](const Path& path, const std::string& matrix) { return read_tenx(path, matrix); });
}
