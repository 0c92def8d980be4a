#pragma once

#include "harness/core/files.hpp"
#include "harness/data/cohort.hpp"

namespace phenoproof {

struct H5adOptions {
  /// X, raw, layers/NAME, obsm/NAME, or one of the feature types of X.
  std::string matrix = "X";
  /// The column of `var` with the genes' symbols; by default one of the usual ones, or their ids.
  std::string symbols = {};
  /// obsm/NAME; by default a UMAP or else a t-SNE, if there is one.
  std::string embedding = {};
};

/// What H5adOptions::matrix can be.
Names h5ad_matrices(const Path& path);

/// Reads an AnnData file's `obs` and one matrix, whether dense, CSR or CSC.
Dataset read_h5ad(const Path& path, const H5adOptions& options = {});

}  // namespace phenoproof
