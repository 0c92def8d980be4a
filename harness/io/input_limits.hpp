#pragma once

#include <cstddef>

namespace phenoproof {

/// The most cells, or genes, of a binary file or matrix folder.
inline constexpr size_t kLongestSide = 200'000'000;

/// How many times its file's size an HDF5 array may be. Gzip cannot pass 1,032.
inline constexpr double kMostExpansion = 5000;

}  // namespace phenoproof
