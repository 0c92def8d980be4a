#pragma once

#include <array>
#include <functional>
#include <string>

#include "harness/data/sparse_rows.hpp"

// What the readers of binary matrices have in common. A failed check is an InputError that starts with
// `where`.

namespace phenoproof {

void check_finite(std::span<const float> values, const std::string& where);
void check_indices(std::span<const uint32_t> indices, size_t columns, const std::string& where);
/// Where each row of a compressed matrix starts, and the end of the last.
std::vector<size_t> checked_offsets(std::span<const int64_t> offsets, size_t rows, size_t stored,
                                    const std::string& where);

/// Gives the values of the tile with this top row and left column, row by row, until it is called again.
using ReadTile = std::function<std::span<const float>(size_t top, size_t left)>;

struct DenseTiles {
  std::array<size_t, 2> shape;
  std::array<size_t, 2> tile;
  /// Each reader is used by one thread at a time.
  std::function<ReadTile()> make_reader;
  std::string where;
};

/// A job takes so many rows: whole tiles, of about a million values.
size_t job_rows(size_t columns, size_t tile_rows);

/// Never holds the matrix dense.
SparseRows without_zeros(const DenseTiles& tiles);

}  // namespace phenoproof
