#pragma once

#include "harness/io/h5ad_reader.hpp"

namespace phenoproof {

/// X, which is the main matrix, and layers/NAME.
Names loom_matrices(const Path& path);

/// Reads a loom file of version 2 or 3. Its column attributes become metadata.
Dataset read_loom(const Path& path, const H5adOptions& options = {});

}  // namespace phenoproof
