#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/core/parallel.hpp"
#include "harness/data/sparse_rows.hpp"
#include "harness/numerics/float_matrix.hpp"

namespace phenoproof {

/// A sparse matrix laid out for repeated products with a dense one.
///
/// It is cut into tiles whose slice of the dense matrix fits the L1 cache. Within a tile, rows of about equal
/// length are interleaved in groups: their sums hide each other's latency, and the loop length is
/// predictable.
class TiledMatrix {
 public:
  static constexpr size_t kBlockRows = 512;
  static constexpr size_t kTileColumns = 192;
  static constexpr size_t kGroupRows = 3;
  /// Columns of the dense matrix handled in one pass.
  static constexpr size_t kPanelWidth = 32;

  struct Group {
    /// Within the block; kBlockRows fills an incomplete group.
    std::array<uint16_t, kGroupRows> rows;
    uint16_t length;
  };

  struct Tile {
    std::vector<Group> groups;
    /// Each entry's column within the tile, times kPanelWidth.
    std::vector<uint16_t> offsets;
    std::vector<float> values;
  };

  TiledMatrix() = default;
  explicit TiledMatrix(const SparseRows& matrix);

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  const std::vector<Tile>& tiles(size_t block) const { return blocks_[block]; }

  /// product = this * dense. An element is summed within each tile and then over the tiles, whatever the
  /// threads or vector width.
  void multiply(const FloatMatrix& dense, FloatMatrix& product) const { multiply({{&dense, &product}}); }

  struct Operands {
    const FloatMatrix* dense;
    FloatMatrix* product;
  };
  /// A lane group of one product's columns.
  struct Strip {
    Operands operands;
    size_t column;
  };
  /// Several products, with the same bits as one by one. Their columns share passes over this matrix.
  /// `use` is called with each block of their rows once it is done, while that is still in the cache.
  void multiply(const std::vector<Operands>& products,
                const std::function<void(const Block&)>& use = {}) const;

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  std::vector<std::vector<Tile>> blocks_;
};

}  // namespace phenoproof
