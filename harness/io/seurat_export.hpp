#pragma once

#include "harness/core/files.hpp"

namespace phenoproof {

/// The message for an .rds, .RData or .h5seurat file: the lines of R that save its counts as a matrix folder
/// with its metadata, and the keys of a cohort that read them.
std::string seurat_export_advice(const Path& path);

}  // namespace phenoproof
