#pragma once

#include "harness/core/files.hpp"
#include "harness/io/setting.hpp"

namespace phenoproof {

/// A file whose contents a study fixes.
struct PinnedFile {
  /// As the study wrote it, without needless dots and slashes.
  Path path;
  /// Empty if the file is only checked.
  std::string url;
  std::string sha256;
};

/// Moves every `url` and `sha256` of a study into its list `downloads`, so that the rest holds plain paths.
void gather_downloads(Setting& study);

/// The `downloads` of a study that has been gathered.
std::vector<PinnedFile> pinned_files(const Setting& study);

}  // namespace phenoproof
