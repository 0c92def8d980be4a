#pragma once

#include "harness/data/cohort.hpp"
#include "harness/io/hdf5.hpp"

namespace phenoproof {

/// The groups that are laid out as Cell Ranger's: one a genome in version 2, and `matrix` in version 3.
Names tenx_groups(const Hdf5Object& file);

/// The genomes and feature types that `matrix` can name.
Names tenx_matrices(const Path& path);

/// Reads Cell Ranger's .h5, of version 2 or 3, or TISCH's, with the genes named by symbol.
Dataset read_tenx(const Path& path, const std::string& matrix = "");

}  // namespace phenoproof
