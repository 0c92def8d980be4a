#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include "harness/core/indices.hpp"

namespace phenoproof {

/// Vector kernels work on rows whose length is a multiple of this.
inline constexpr size_t kLaneGroup = 8;

constexpr size_t pad_to_lanes(size_t count) { return (count + kLaneGroup - 1) / kLaneGroup * kLaneGroup; }

template <class Item>
struct CacheLineAllocator {
  using value_type = Item;
  static constexpr std::align_val_t kAlignment{64};

  Item* allocate(size_t count) {
    return static_cast<Item*>(::operator new(count * sizeof(Item), kAlignment));
  }
  void deallocate(Item* items, size_t /*count*/) { ::operator delete(items, kAlignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

/// A dense row-major matrix, zero at first, with its rows padded to whole lane groups.
class FloatMatrix {
 public:
  FloatMatrix() = default;
  FloatMatrix(size_t rows, size_t columns)
      : rows_(rows), columns_(columns), width_(pad_to_lanes(columns)), values_(rows * width_) {}
  /// From, and to, the values by row without padding. There must be rows times columns of them.
  FloatMatrix(size_t rows, size_t columns, const std::vector<double>& values);
  std::vector<double> values() const;

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  /// Padding included.
  size_t width() const { return width_; }
  float* row(size_t index) { return values_.data() + index * width_; }
  const float* row(size_t index) const { return values_.data() + index * width_; }

  FloatMatrix select_rows(const Indices& rows) const;
  FloatMatrix transposed() const;

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  size_t width_ = 0;
  std::vector<float, CacheLineAllocator<float>> values_;
};

/// product = left * right, over right's rows, on one thread. Every element is summed in order, whatever the
/// vector width. `product` may have more rows than `left`.
void multiply_into(const FloatMatrix& left, const FloatMatrix& right, FloatMatrix& product);

/// The same on all threads.
FloatMatrix multiply(const FloatMatrix& left, const FloatMatrix& right);

}  // namespace phenoproof
