#include <algorithm>
#include <cstring>

#include "harness/core/parallel.hpp"
#include "harness/numerics/flush_denormals.hpp"
#include "harness/numerics/tiled_matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/numerics/tiled_product.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phenoproof::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Strip = TiledMatrix::Strip;
constexpr size_t kPanel = TiledMatrix::kPanelWidth;
constexpr size_t kGroup = TiledMatrix::kGroupRows;

template <size_t Width>
HWY_INLINE void add_tile(const TiledMatrix::Tile& tile, const float* HWY_RESTRICT dense,
                         float* HWY_RESTRICT sums) {
  const hn::CappedTag<float, Width % 16 == 0 ? 16 : kLaneGroup> d;
  constexpr size_t lanes = hn::MaxLanes(d);
  constexpr size_t vectors = Width / lanes;
  const uint16_t* offset = tile.offsets.data();
  const float* value = tile.values.data();
  for (const TiledMatrix::Group group : tile.groups) {
    hn::Vec<decltype(d)> held[kGroup * vectors];  // NOLINT(modernize-avoid-c-arrays): must stay in registers
#pragma GCC unroll 32
    for (size_t i = 0; i < kGroup * vectors; ++i) held[i] = hn::Zero(d);
    const float* const end = value + group.length * kGroup;
    do {
#pragma GCC unroll 32
      for (size_t i = 0; i < kGroup * vectors; ++i) {
        const float* const source = dense + offset[i / vectors];
        held[i] =
            hn::MulAdd(hn::Set(d, value[i / vectors]), hn::Load(d, source + i % vectors * lanes), held[i]);
      }
      offset += kGroup;
      value += kGroup;
    } while (value != end);
#pragma GCC unroll 32
    for (size_t i = 0; i < kGroup * vectors; ++i) {
      float* const sum = sums + group.rows[i / vectors] * kPanel + i % vectors * lanes;
      hn::Store(hn::Load(d, sum) + held[i], d, sum);
    }
  }
}

// A panel's strips of their matrices, from some row on. They are copied a row at a time, since neighbours
// share cache lines.
template <size_t Width, class Number>
class PanelRows {
 public:
  template <class Operand>
  HWY_INLINE PanelRows(std::span<const Strip> strips, Operand TiledMatrix::Operands::* operand,
                       size_t first_row) {
    for (size_t k = 0; k < kStrips; ++k) {
      starts_[k] = (strips[k].operands.*operand)->row(first_row) + strips[k].column;
      strides_[k] = (strips[k].operands.*operand)->width();
    }
  }

  HWY_INLINE void pack(float* panel, size_t rows) const {
    for (size_t row = 0; row < rows; ++row) {
#pragma GCC unroll 4
      for (size_t k = 0; k < kStrips; ++k) {
        hwy::Prefetch(starts_[k] + std::min(row + 16, rows - 1) * strides_[k]);
        copy(starts_[k] + row * strides_[k], panel + row * kPanel + k * kLaneGroup);
      }
    }
  }

  HWY_INLINE void unpack(const float* panel, size_t rows) const {
    for (size_t row = 0; row < rows; ++row) {
#pragma GCC unroll 4
      for (size_t k = 0; k < kStrips; ++k)
        copy(panel + row * kPanel + k * kLaneGroup, starts_[k] + row * strides_[k]);
    }
  }

 private:
  static constexpr size_t kStrips = Width / kLaneGroup;

  static HWY_INLINE void copy(const float* from, float* to) {
    const hn::CappedTag<float, kLaneGroup> d;
    for (size_t j = 0; j < kLaneGroup; j += hn::MaxLanes(d)) hn::Store(hn::Load(d, from + j), d, to + j);
  }

  std::array<Number*, kStrips> starts_;
  std::array<size_t, kStrips> strides_;
};

template <size_t Width>
void multiply_panel(const TiledMatrix& sparse, size_t block, std::span<const Strip> strips) {
  if constexpr (Width > kLaneGroup) {
    if (strips.size() < Width / kLaneGroup) return multiply_panel<Width - kLaneGroup>(sparse, block, strips);
  }
  alignas(64) std::array<float, TiledMatrix::kTileColumns * kPanel> packed;
  alignas(64) std::array<float, (TiledMatrix::kBlockRows + 1) * kPanel> sums{};
  size_t first = 0;
  for (const TiledMatrix::Tile& tile : sparse.tiles(block)) {
    const size_t count = std::min(TiledMatrix::kTileColumns, sparse.columns() - first);
    PanelRows<Width, const float>(strips, &TiledMatrix::Operands::dense, first).pack(packed.data(), count);
    add_tile<Width>(tile, packed.data(), sums.data());
    first += count;
  }
  const size_t first_row = block * TiledMatrix::kBlockRows;
  const size_t rows = std::min(TiledMatrix::kBlockRows, sparse.rows() - first_row);
  PanelRows<Width, float>(strips, &TiledMatrix::Operands::product, first_row).unpack(sums.data(), rows);
}

void multiply_piece(const TiledMatrix& sparse, size_t block, std::span<const Strip> strips) {
  multiply_panel<kPanel>(sparse, block, strips);
}

}  // namespace phenoproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phenoproof {

HWY_EXPORT(multiply_piece);

void TiledMatrix::multiply(const std::vector<Operands>& products,
                           const std::function<void(const Block&)>& use) const {
  std::vector<Strip> strips;
  for (const Operands& operands : products) {
    for (size_t column = 0; column < operands.dense->width(); column += kLaneGroup)
      strips.push_back({operands, column});
  }
  constexpr size_t panel_strips = kPanelWidth / kLaneGroup;
  const size_t panels = block_count(strips.size(), panel_strips);
  parallel_blocks(rows_, kBlockRows, [&](const Block& block) {
    parallel_for(panels, [&](size_t panel) {
      [[maybe_unused]] const FlushDenormals flush;
      HWY_DYNAMIC_DISPATCH(multiply_piece)(*this, block.index,
                                           std::span(strips).subspan(panel * panel_strips));
    });
    if (use) use(block);
  });
}

}  // namespace phenoproof
#endif
