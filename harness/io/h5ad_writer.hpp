#pragma once

#include "harness/core/files.hpp"
#include "harness/data/cohort.hpp"

namespace phenoproof {

/// Writes an AnnData file with X as CSR. A metadata column that holds only numbers is written as numbers.
void write_h5ad(const Path& path, const Dataset& dataset);

}  // namespace phenoproof
