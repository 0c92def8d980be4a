#pragma once

#include <array>
#include <span>

#include "harness/core/indices.hpp"
#include "harness/data/large_vector.hpp"
#include "harness/io/hdf5.hpp"

struct libdeflate_decompressor;

namespace phenoproof {

/// A vector or matrix of numbers, cut into tiles that threads can read at once. Tiles are the stored chunks
/// where there are any. The library only fetches those: gzip, lzf and shuffling are undone outside its lock.
class Hdf5Tiles {
 public:
  using Sides = std::array<size_t, 2>;
  enum class Gaps { refused, filled };

  /// A vector is a matrix of one column. Gaps are the parts that were never written.
  Hdf5Tiles(Hdf5Object dataset, Gaps gaps);

  const Sides& shape() const { return shape_; }
  const Sides& tile() const { return tile_; }

  /// One thread's buffers.
  class Reader {
   public:
    explicit Reader(const Hdf5Tiles& tiles);

    /// The tile with this corner, row by row, until the next call. What lies beyond the shape is arbitrary.
    std::span<const float> values(const Sides& corner);
    /// The same as positions, with kAbsent or another of 2^31 or more for a number that is none.
    std::span<const uint32_t> positions(const Sides& corner);

   private:
    void load(const Sides& corner);
    void undo(int filter);

    const Hdf5Tiles& tiles_;
    std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_;
    LargeVector<uint8_t> bytes_;
    LargeVector<uint8_t> spare_;
    LargeVector<float> values_;
    LargeVector<uint32_t> positions_;
  };

 private:
  size_t tile_bytes() const { return tile_[0] * tile_[1] * width_; }
  /// Gives a bit for each of the filters that need not be undone.
  uint32_t fetch(const Sides& corner, LargeVector<uint8_t>& bytes) const;
  [[noreturn]] void fail(std::string_view fault) const;

  Hdf5Object dataset_;
  Gaps gaps_;
  size_t rank_;
  Sides shape_{};
  Sides tile_{};
  /// Of the numbers in memory: the library's name for it, its place among ours, and its size.
  int64_t type_ = 0;
  size_t type_number_ = 0;
  size_t width_ = 0;
  bool raw_chunks_ = false;
  std::vector<int> filters_;
};

}  // namespace phenoproof
