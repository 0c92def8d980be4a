#include "harness/numerics/tiled_matrix.hpp"

#include "harness/core/indices.hpp"
#include "harness/core/parallel.hpp"

namespace phenoproof {
namespace {

// Makes room for rows of these lengths, the longest first, and turns each length into its row's first place.
TiledMatrix::Tile lay_out(std::span<uint32_t> lengths) {
  constexpr size_t group_rows = TiledMatrix::kGroupRows;
  Indices ends(*std::max_element(lengths.begin(), lengths.end()) + 1);
  for (const uint32_t length : lengths) ++ends[length];
  std::partial_sum(ends.rbegin(), ends.rend(), ends.rbegin());
  Indices longest_first(lengths.size());
  for (auto row = static_cast<uint32_t>(lengths.size()); row-- > 0;)
    longest_first[--ends[lengths[row]]] = row;

  TiledMatrix::Tile tile;
  size_t size = 0;
  for (size_t first = 0; first < ends[0]; first += group_rows) {
    TiledMatrix::Group& group = tile.groups.emplace_back();
    group.rows.fill(TiledMatrix::kBlockRows);
    group.length = static_cast<uint16_t>(lengths[longest_first[first]]);
    for (size_t member = 0; member < group_rows && first + member < lengths.size(); ++member) {
      group.rows[member] = static_cast<uint16_t>(longest_first[first + member]);
      lengths[group.rows[member]] = static_cast<uint32_t>(size + member);
    }
    size += group.length * group_rows;
  }
  tile.offsets.resize(size);
  tile.values.resize(size);
  return tile;
}

}  // namespace

TiledMatrix::TiledMatrix(const SparseRows& matrix)
    : rows_(matrix.rows()), columns_(matrix.columns()), blocks_(block_count(rows_, kBlockRows)) {
  parallel_blocks(rows_, kBlockRows, [&](const Block& block) {
    std::vector<Tile>& tiles = blocks_[block.index];
    tiles.resize(block_count(columns_, kTileColumns));
    // By tile and row: first its length, then where its next entry goes.
    Indices places(tiles.size() * block.size());
    SparseRow row;
    for (size_t i = 0; i < block.size(); ++i) {
      matrix.read(block.begin + i, row);
      for (const uint32_t column : row.columns) ++places[column / kTileColumns * block.size() + i];
    }
    for (size_t k = 0; k < tiles.size(); ++k) tiles[k] = lay_out({&places[k * block.size()], block.size()});
    for (size_t i = 0; i < block.size(); ++i) {
      matrix.read(block.begin + i, row);
      for (size_t k = 0; k < row.size(); ++k) {
        const size_t tile = row.columns[k] / kTileColumns;
        uint32_t& place = places[tile * block.size() + i];
        tiles[tile].offsets[place] = static_cast<uint16_t>(row.columns[k] % kTileColumns * kPanelWidth);
        tiles[tile].values[place] = row.values[k];
        place += kGroupRows;
      }
    }
  });
}

}  // namespace phenoproof
