#include "harness/io/hdf5_matrix.hpp"

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/io/hdf5_tiles.hpp"
#include "harness/io/nonzero_values.hpp"

namespace phenoproof {
namespace {

// A job reads whole tiles that hold about this many values.
constexpr size_t kJobValues = size_t{1} << 20U;

size_t job_rows(const Hdf5Tiles& tiles) {
  return (kJobValues / std::max<size_t>(tiles.shape()[1], 1) / tiles.tile()[0] + 1) * tiles.tile()[0];
}

void check_finite(std::span<const float> values, const Hdf5Object& object) {
  unsigned any = 0;
  for (const float value : values)
    any |= static_cast<unsigned>(!(std::abs(value) <= std::numeric_limits<float>::max()));
  if (any == 0) return;
  throw InputError(
      "{}: it holds {}. A matrix cannot have missing or infinite values.", object.where(),
      *std::find_if(values.begin(), values.end(), [](float value) { return !std::isfinite(value); }));
}

void check_indices(std::span<const uint32_t> indices, size_t columns, const Hdf5Object& group) {
  const auto is_outside = [limit = static_cast<uint32_t>(columns)](uint32_t index) { return index >= limit; };
  unsigned any = 0;
  for (const uint32_t index : indices) any |= static_cast<unsigned>(is_outside(index));
  if (any == 0) return;
  throw InputError("{}: the file is corrupt: index {} is outside the matrix.", group.where(),
                   static_cast<int32_t>(*std::find_if(indices.begin(), indices.end(), is_outside)));
}

std::vector<size_t> read_offsets(const Hdf5Object& group, size_t rows) {
  const std::vector<int64_t> offsets = group.child("indptr").read<int64_t>();
  const std::vector<size_t> stored = group.child("data").shape();
  if (offsets.size() != rows + 1 || offsets[0] != 0 || !std::is_sorted(offsets.begin(), offsets.end()) ||
      stored.size() != 1 || stored != group.child("indices").shape() ||
      static_cast<size_t>(offsets.back()) > stored[0]) {
    throw InputError("{}: the file is corrupt: its offsets (indptr) do not fit its shape and values.",
                     group.where());
  }
  return {offsets.begin(), offsets.end()};
}

// Calls `take(reader, first, count)` for each tile of a vector's first `size` numbers.
template <class Take>
void for_each_tile(const Hdf5Tiles& tiles, size_t size, Take take) {
  parallel_blocks(size, job_rows(tiles), [&](const Block& block) {
    Hdf5Tiles::Reader reader(tiles);
    for (size_t first = block.begin; first < block.end; first += tiles.tile()[0])
      take(reader, first, std::min(tiles.tile()[0], block.end - first));
  });
}

// Gathers the values that are not zero, from the tiles of some rows.
class DenseBand {
 public:
  explicit DenseBand(const Hdf5Tiles& tiles) : tiles_(tiles), reader_(tiles) {}

  SparseRows read(size_t begin, size_t end, const Hdf5Object& object) {
    const auto [height, width] = tiles_.tile();
    const size_t across = block_count(tiles_.shape()[1], width);
    runs_.resize((end - begin) * across);
    size_ = 0;
    for (size_t top = begin; top < end; top += height) {
      for (size_t left = 0; left < tiles_.shape()[1]; left += width) {
        const std::span<const float> tile = reader_.values({top, left});
        for (size_t i = 0; i < std::min(height, end - top); ++i) {
          runs_[(top - begin + i) * across + left / width] =
              gather(tile.subspan(i * width, std::min(width, tiles_.shape()[1] - left)), left);
        }
      }
    }
    check_finite({values_.data(), size_}, object);
    std::vector<size_t> starts(end - begin + 1);
    for (size_t i = 0; i < runs_.size(); ++i) starts[i / across + 1] += runs_[i].count;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    SparseRows rows(tiles_.shape()[1], std::move(starts));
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

  const Hdf5Tiles& tiles_;
  Hdf5Tiles::Reader reader_;
  /// By row, then tile.
  std::vector<Run> runs_;
  LargeVector<uint32_t> columns_;
  LargeVector<float> values_;
  size_t size_ = 0;
};

}  // namespace

SparseRows read_dense(const Hdf5Object& object) {
  if (object.shape().size() != 2) throw InputError("{}: it is not a matrix.", object.where());
  const Hdf5Tiles tiles(object, Hdf5Tiles::Gaps::filled);
  const size_t rows = tiles.shape()[0];
  if (tiles.shape()[1] == 0) throw InputError("{}: the matrix is empty.", object.where());
  const size_t band_rows = job_rows(tiles);
  std::vector<DenseBand> bands;
  while (bands.size() < 2 * static_cast<size_t>(thread_count()) && bands.size() * band_rows < rows)
    bands.emplace_back(tiles);
  SparseRows matrix(tiles.shape()[1]);
  for (size_t first = 0; first < rows; first = matrix.rows()) {
    const size_t count = std::min(rows - first, bands.size() * band_rows);
    std::vector<SparseRows> parts(block_count(count, band_rows));
    parallel_blocks(count, band_rows, [&](const Block& block) {
      parts[block.index] = bands[block.index].read(first + block.begin, first + block.end, object);
    });
    matrix.append(parts);
    // Room for the rest at the same density, and a quarter more, which costs nothing until it is used.
    if (first == 0 && count < rows) matrix.reserve(matrix.stored() * (rows / count + 1) / 4 * 5);
  }
  return matrix;
}

SparseRows read_compressed(const Hdf5Object& group, size_t rows, size_t columns) {
  std::vector<size_t> offsets = read_offsets(group, rows);
  const Hdf5Tiles values(group.child("data"), Hdf5Tiles::Gaps::refused);
  const Hdf5Tiles indices(group.child("indices"), Hdf5Tiles::Gaps::refused);
  SparseRows matrix(columns, std::move(offsets));
  for_each_tile(indices, matrix.stored(), [&](Hdf5Tiles::Reader& reader, size_t first, size_t count) {
    const std::span<const uint32_t> tile = reader.positions({first, 0}).first(count);
    check_indices(tile, columns, group);
    matrix.set_columns(first, tile);
  });
  for_each_tile(values, matrix.stored(), [&](Hdf5Tiles::Reader& reader, size_t first, size_t count) {
    const std::span<const float> tile = reader.values({first, 0}).first(count);
    check_finite(tile, group);
    matrix.set_values(first, tile);
  });
  return matrix;
}

}  // namespace phenoproof
