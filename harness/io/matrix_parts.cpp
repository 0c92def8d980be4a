#include "harness/io/matrix_parts.hpp"

#include <cmath>
#include <utility>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/io/nonzero_values.hpp"

namespace phenoproof {
namespace {

// Gathers the values that are not zero, from the tiles of some rows.
class DenseBand {
 public:
  explicit DenseBand(const DenseTiles& tiles) : tiles_(tiles), read_tile_(tiles.make_reader()) {}

  SparseRows read(size_t begin, size_t end) {
    const auto [height, width] = tiles_.tile;
    const size_t across = block_count(tiles_.shape[1], width);
    runs_.resize((end - begin) * across);
    size_ = 0;
    for (size_t top = begin; top < end; top += height) {
      for (size_t left = 0; left < tiles_.shape[1]; left += width) {
        const std::span<const float> tile = read_tile_(top, left);
        for (size_t i = 0; i < std::min(height, end - top); ++i) {
          runs_[(top - begin + i) * across + left / width] =
              gather(tile.subspan(i * width, std::min(width, tiles_.shape[1] - left)), left);
        }
      }
    }
    check_finite({values_.data(), size_}, tiles_.where);
    std::vector<size_t> starts(end - begin + 1);
    for (size_t i = 0; i < runs_.size(); ++i) starts[i / across + 1] += runs_[i].count;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    SparseRows rows(tiles_.shape[1], std::move(starts));
    size_t entry = 0;
    for (const Run& run : runs_) {
      rows.set_columns(entry, {columns_.data() + run.first, run.count});
      rows.set_values(entry, {values_.data() + run.first, run.count});
      entry += run.count;
    }
    return rows;
  }

 private:
  struct Run {
    size_t first;
    size_t count;
  };

  Run gather(std::span<const float> values, size_t left) {
    columns_.resize(std::max(columns_.size(), size_ + values.size()));
    values_.resize(columns_.size());
    const size_t count =
        gather_nonzero(values, static_cast<uint32_t>(left), columns_.data() + size_, values_.data() + size_);
    return {std::exchange(size_, size_ + count), count};
  }

  const DenseTiles& tiles_;
  ReadTile read_tile_;
  /// By row, then tile.
  std::vector<Run> runs_;
  LargeVector<uint32_t> columns_;
  LargeVector<float> values_;
  size_t size_ = 0;
};

}  // namespace

void check_finite(std::span<const float> values, const std::string& where) {
  unsigned any = 0;
  for (const float value : values)
    any |= static_cast<unsigned>(!(std::abs(value) <= std::numeric_limits<float>::max()));
  if (any == 0) return;
  throw InputError("{}: it holds {}. A matrix cannot have missing or infinite values.", where,
                   *std::ranges::find_if(values, [](float value) { return !std::isfinite(value); }));
}

void check_indices(std::span<const uint32_t> indices, size_t columns, const std::string& where) {
  const auto is_outside = [limit = static_cast<uint32_t>(columns)](uint32_t index) { return index >= limit; };
  unsigned any = 0;
  for (const uint32_t index : indices) any |= static_cast<unsigned>(is_outside(index));
  if (any == 0) return;
  throw InputError("{}: the file is corrupt: index {} is outside the matrix.", where,
                   static_cast<int32_t>(*std::ranges::find_if(indices, is_outside)));
}

std::vector<size_t> checked_offsets(std::span<const int64_t> offsets, size_t rows, size_t stored,
                                    const std::string& where) {
  if (offsets.size() != rows + 1 || offsets[0] != 0 || !std::ranges::is_sorted(offsets) ||
      std::cmp_greater(offsets.back(), stored))
    throw InputError("{}: the file is corrupt: its offsets (indptr) do not fit its shape and values.", where);
  return {offsets.begin(), offsets.end()};
}

size_t job_rows(size_t columns, size_t tile_rows) {
  constexpr size_t job_values = size_t{1} << 20U;
  return (job_values / std::max<size_t>(columns, 1) / tile_rows + 1) * tile_rows;
}

SparseRows without_zeros(const DenseTiles& tiles) {
  const size_t rows = tiles.shape[0];
  if (tiles.shape[1] == 0) throw InputError("{}: the matrix is empty.", tiles.where);
  const size_t band_rows = job_rows(tiles.shape[1], tiles.tile[0]);
  std::vector<DenseBand> bands;
  while (bands.size() < 2 * static_cast<size_t>(thread_count()) && bands.size() * band_rows < rows)
    bands.emplace_back(tiles);
  SparseRows matrix(tiles.shape[1]);
  for (size_t first = 0; first < rows; first = matrix.rows()) {
    const size_t count = std::min(rows - first, bands.size() * band_rows);
    std::vector<SparseRows> parts(block_count(count, band_rows));
    parallel_blocks(count, band_rows, [&](const Block& block) {
      parts[block.index] = bands[block.index].read(first + block.begin, first + block.end);
    });
    matrix.append(parts);
    // Room for the rest at the same density, and a quarter more, which costs nothing until it is used.
    if (first == 0 && count < rows) matrix.reserve(matrix.stored() * (rows / count + 1) / 4 * 5);
  }
  return matrix;
}

}  // namespace phenoproof
