#pragma once

#include "harness/data/sparse_rows.hpp"
#include "harness/io/hdf5.hpp"

namespace phenoproof {

/// It is never held dense.
SparseRows read_dense(const Hdf5Object& object);

/// A group with `data`, `indices` and `indptr`. Its rows are what `indptr` runs over.
SparseRows read_compressed(const Hdf5Object& group, size_t rows, size_t columns);

}  // namespace phenoproof
