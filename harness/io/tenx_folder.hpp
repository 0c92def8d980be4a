#pragma once

#include "harness/core/files.hpp"
#include "harness/data/cohort.hpp"

namespace phenoproof {

/// Whether it is named NAME.mtx or NAME.mtx.gz.
bool is_matrix_file(const Path& path);

/// Of its name. P1 is no prefix of P10.
bool has_prefix(const Path& matrix, const std::string& prefix);
std::vector<Path> matrix_files_in(const Path& folder);

/// The matrix file in a folder, or the one whose name starts with a prefix, as in GSE1/GSM2_. Any other path
/// is given back. Throws if there are several.
Path matrix_file_or_itself(const Path& folder_or_prefix);

/// The three files of one sample, as Cell Ranger writes them or with GEO's additions to their names.
struct MatrixFolder {
  /// From the folder, the prefix or the matrix file.
  explicit MatrixFolder(const Path& path);

  /// What the matrix file's name adds to Cell Ranger's, or else the nearest folder that Cell Ranger did not
  /// name.
  std::string sample() const;
  /// The feature types that `read` can be given.
  Names matrices() const;
  /// With the genes named by symbol.
  Dataset read(const std::string& feature_type = "") const;

  Path matrix;
  Path barcodes;
  Path features;
};

}  // namespace phenoproof
