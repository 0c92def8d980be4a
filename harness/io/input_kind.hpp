#pragma once

#include "harness/core/files.hpp"
#include "harness/core/text.hpp"

namespace phenoproof {

enum class InputKind { h5ad, tenx_h5, loom, matrix_folder, text, workbook, seurat };

/// After any gzip has been undone.
std::string first_bytes(const Path& path);

/// Judged by content, so a file's ending may be wrong. A matrix folder is named by the folder, its matrix
/// file or the prefix that its files share. Throws for what is none of these, such as another HDF5 file.
InputKind kind_of_input(const Path& path);

/// Such as "an h5ad file".
const std::string& describe(InputKind kind);

/// What a cohort's `matrix` can be for this input. None for text, workbooks and Seurat files.
Names list_matrices(const Path& path);

}  // namespace phenoproof
