#pragma once

#include "harness/core/files.hpp"
#include "harness/io/anndata.hpp"

namespace phenoproof {

/// What H5adOptions::matrix can be.
Names h5ad_matrices(const Path& path);

/// As Dataset::log_base.
double h5ad_log_base(const Path& path);

/// Reads an AnnData file's `obs` and one matrix, whether dense, CSR or CSC.
Dataset read_h5ad(const Path& path, const H5adOptions& options = {});

}  // namespace phenoproof
