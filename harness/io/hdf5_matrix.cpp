#include "harness/io/hdf5_matrix.hpp"

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/io/hdf5_tiles.hpp"
#include "harness/io/matrix_parts.hpp"

namespace phenoproof {
namespace {

// Calls `take(reader, first, count)` for each tile of a vector's first `size` numbers.
template <class Take>
void for_each_tile(const Hdf5Tiles& tiles, size_t size, Take take) {
  parallel_blocks(size, job_rows(1, tiles.tile()[0]), [&](const Block& block) {
    Hdf5Tiles::Reader reader(tiles);
    for (size_t first = block.begin; first < block.end; first += tiles.tile()[0])
      take(reader, first, std::min(tiles.tile()[0], block.end - first));
  });
}

}  // namespace

SparseRows read_dense(const Hdf5Object& object) {
  if (object.shape().size() != 2) throw InputError("{}: it is not a matrix.", object.where());
  const Hdf5Tiles tiles(object, Hdf5Tiles::Gaps::filled);
  const auto make_reader = [&]() -> ReadTile {
    return [reader = std::make_shared<Hdf5Tiles::Reader>(tiles)](size_t top, size_t left) {
      return reader->values({top, left});
    };
  };
  return without_zeros({tiles.shape(), tiles.tile(), make_reader, object.where()});
}

SparseRows read_compressed(const Hdf5Object& group, size_t rows, size_t columns) {
  const std::string where = group.where();
  const std::vector<size_t> stored = group.child("data").shape();
  if (stored.size() != 1 || stored != group.child("indices").shape())
    throw InputError("{}: the file is corrupt: its values and their indices differ in number.", where);
  std::vector<size_t> offsets =
      checked_offsets(group.child("indptr").read<int64_t>(), rows, stored[0], where);
  const Hdf5Tiles values(group.child("data"), Hdf5Tiles::Gaps::refused);
  const Hdf5Tiles indices(group.child("indices"), Hdf5Tiles::Gaps::refused);
  SparseRows matrix(columns, std::move(offsets));
  for_each_tile(indices, matrix.stored(), [&](Hdf5Tiles::Reader& reader, size_t first, size_t count) {
    const std::span<const uint32_t> tile = reader.positions({first, 0}).first(count);
    check_indices(tile, columns, where);
    matrix.set_columns(first, tile);
  });
  for_each_tile(values, matrix.stored(), [&](Hdf5Tiles::Reader& reader, size_t first, size_t count) {
    const std::span<const float> tile = reader.values({first, 0}).first(count);
    check_finite(tile, where);
    matrix.set_values(first, tile);
  });
  return matrix;
}

}  // namespace phenoproof
