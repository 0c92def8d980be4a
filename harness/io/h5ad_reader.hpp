#pragma once

#include "harness/core/files.hpp"
#include "harness/data/cohort.hpp"

namespace phenoproof {

/// Reads an AnnData file's `obs` and one matrix: X, raw, layers/NAME or obsm/NAME, whether dense, CSR or CSC.
Dataset read_h5ad(const Path& path, const std::string& matrix = "X");

}  // namespace phenoproof
