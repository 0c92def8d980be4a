#pragma once

#include "harness/core/files.hpp"
#include "harness/data/cohort.hpp"

namespace phenoproof {

/// Whether an HDF5 file is laid out as Cell Ranger's.
bool is_tenx_file(const Path& path);

/// Reads Cell Ranger's .h5, of version 2 or 3, with the genes named by symbol. Features that are not gene
/// expression are left out. `genome` picks among the several of a version 2 file.
Dataset read_tenx(const Path& path, const std::string& genome = "");

}  // namespace phenoproof
