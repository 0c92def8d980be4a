#include "harness/numerics/tiled_matrix.hpp"

#include "harness/core/indices.hpp"
#include "harness/core/parallel.hpp"

namespace phenoproof {
namespace {

struct Entry {
  uint16_t offset;
  float value;
};

using TileRows = std::vector<std::vector<Entry>>;

TiledMatrix::Tile interleave(const TileRows& rows) {
  constexpr size_t group_rows = TiledMatrix::kGroupRows;
  const Indices longest_first = order_by(rows.size(), [&](uint32_t row) { return -std::ssize(rows[row]); });
  TiledMatrix::Tile tile;
  for (size_t first = 0; first < rows.size() && !rows[longest_first[first]].empty(); first += group_rows) {
    TiledMatrix::Group group{};
    group.rows.fill(TiledMatrix::kBlockRows);
    group.length = static_cast<uint16_t>(rows[longest_first[first]].size());
    const size_t start = tile.values.size();
    tile.offsets.resize(start + group.length * group_rows);
    tile.values.resize(start + group.length * group_rows);
    for (size_t member = 0; member < group_rows && first + member < rows.size(); ++member) {
      group.rows[member] = static_cast<uint16_t>(longest_first[first + member]);
      size_t place = start + member;
      for (const Entry& entry : rows[group.rows[member]]) {
        tile.offsets[place] = entry.offset;
        tile.values[place] = entry.value;
        place += group_rows;
      }
    }
    tile.groups.push_back(group);
  }
  tile.offsets.shrink_to_fit();
  tile.values.shrink_to_fit();
  return tile;
}

}  // namespace

TiledMatrix::TiledMatrix(const SparseRows& matrix)
    : rows_(matrix.rows()), columns_(matrix.columns()), blocks_(block_count(rows_, kBlockRows)) {
  parallel_blocks(rows_, kBlockRows, [&](const Block& block) {
    std::vector<TileRows> tiles(block_count(columns_, kTileColumns), TileRows(block.end - block.begin));
    SparseRow row;
    for (size_t i = block.begin; i < block.end; ++i) {
      matrix.read(i, row);
      for (size_t k = 0; k < row.size(); ++k) {
        const auto offset = static_cast<uint16_t>(row.columns[k] % kTileColumns * kPanelWidth);
        tiles[row.columns[k] / kTileColumns][i - block.begin].push_back({offset, row.values[k]});
      }
    }
    for (const TileRows& tile : tiles) blocks_[block.index].push_back(interleave(tile));
  });
}

}  // namespace phenoproof
