#include "harness/data/sparse_rows.hpp"

#include <bit>
#include <utility>

#include "harness/core/parallel.hpp"

namespace phenoproof {

void SparseRows::reserve(size_t entries) {
  narrow() ? narrow_columns_.reserve(entries) : wide_columns_.reserve(entries);
  values_.reserve(entries);
}

void SparseRows::append(const SparseRow& row) {
  if (narrow()) {
    narrow_columns_.insert(narrow_columns_.end(), row.columns.begin(), row.columns.end());
  } else {
    wide_columns_.insert(wide_columns_.end(), row.columns.begin(), row.columns.end());
  }
  values_.insert(values_.end(), row.values.begin(), row.values.end());
  starts_.push_back(values_.size());
}

void SparseRows::read(size_t index, SparseRow& row) const {
  const size_t begin = starts_[index];
  const size_t end = starts_[index + 1];
  if (narrow()) {
    row.columns.assign(narrow_columns_.data() + begin, narrow_columns_.data() + end);
  } else {
    row.columns.assign(wide_columns_.data() + begin, wide_columns_.data() + end);
  }
  row.values.assign(values_.data() + begin, values_.data() + end);
}

void SparseRows::set_entry(size_t entry, size_t column, float value) {
  if (narrow()) {
    narrow_columns_[entry] = static_cast<uint16_t>(column);
  } else {
    wide_columns_[entry] = static_cast<uint32_t>(column);
  }
  values_[entry] = value;
}

void SparseRows::resize_entries(size_t count) {
  narrow() ? narrow_columns_.resize(count) : wide_columns_.resize(count);
  values_.resize(count);
}

SparseRows SparseRows::transposed() const {
  SparseRows result(rows());
  result.resize_entries(stored());
  result.starts_.assign(columns_ + 1, 0);
  for (size_t entry = 0; entry < stored(); ++entry) ++result.starts_[column_at(entry) + 1];
  std::partial_sum(result.starts_.begin(), result.starts_.end(), result.starts_.begin());
  std::vector<size_t> next = result.starts_;
  for (size_t row = 0; row < rows(); ++row) {
    for (size_t entry = starts_[row]; entry < starts_[row + 1]; ++entry) {
      result.set_entry(next[column_at(entry)]++, row, values_[entry]);
    }
  }
  return result;
}

void SparseRows::reorder_columns(const Indices& order) {
  const Indices destination = invert(order, columns_);
  std::vector<size_t> lengths(rows());
  // Scattering a row and walking a bitmap of its columns sorts it in linear time.
  parallel_blocks(rows(), 512, [&](const Block& block) {
    std::vector<float> dense(columns_);
    std::vector<uint64_t> present(block_count(columns_, 64));
    for (size_t row = block.begin; row < block.end; ++row) {
      for (size_t entry = starts_[row]; entry < starts_[row + 1]; ++entry) {
        const uint32_t column = destination[column_at(entry)];
        dense[column] += values_[entry];
        present[column / 64] |= uint64_t{1} << (column % 64);
      }
      size_t entry = starts_[row];
      for (size_t word = 0; word < present.size(); ++word) {
        for (uint64_t bits = std::exchange(present[word], 0); bits != 0; bits &= bits - 1) {
          const size_t column = word * 64 + static_cast<size_t>(std::countr_zero(bits));
          const float value = std::exchange(dense[column], 0.0F);
          if (value != 0) set_entry(entry++, column, value);
        }
      }
      lengths[row] = entry - starts_[row];
    }
  });
  size_t kept = 0;
  for (size_t row = 0; row < rows(); ++row) {
    const size_t from = std::exchange(starts_[row], kept);
    for (size_t k = 0; from != kept && k < lengths[row]; ++k) {
      set_entry(kept + k, column_at(from + k), values_[from + k]);
    }
    kept += lengths[row];
  }
  starts_.back() = kept;
  resize_entries(kept);
}

}  // namespace phenoproof
