#pragma once

#include "harness/core/files.hpp"
#include "harness/data/sparse_rows.hpp"

namespace phenoproof {

/// Reads a Matrix Market file of coordinates, plain or gzipped, as cells by genes. It must be genes by cells,
/// or the other way round if the two numbers differ. Its entries may come in any order, and repeat.
SparseRows read_matrix_market(const Path& path, size_t cells, size_t genes);

}  // namespace phenoproof
