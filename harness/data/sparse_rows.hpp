#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/core/indices.hpp"
#include "harness/data/large_vector.hpp"

namespace phenoproof {

/// The stored entries of one row, in no promised order.
template <class Value>
struct SparseRowOf {
  Indices columns;
  std::vector<Value> values;

  size_t size() const { return values.size(); }
  void resize(size_t count) {
    columns.resize(count);
    values.resize(count);
  }
  void add(size_t column, Value value) {
    columns.push_back(static_cast<uint32_t>(column));
    values.push_back(value);
  }
  /// Keeps the entries for which `keep(column, value)` holds; it may change both.
  template <class Keep>
  void filter(Keep keep) {
    size_t kept = 0;
    for (size_t k = 0, count = size(); k < count; ++k) {
      uint32_t column = columns[k];
      Value value = values[k];
      const bool wanted = keep(column, value);
      columns[kept] = column;
      values[kept] = value;
      kept += wanted ? 1U : 0U;
    }
    resize(kept);
  }
};

using SparseRow = SparseRowOf<float>;

/// Compressed sparse rows, with 16-bit column numbers where they fit.
class SparseRows {
 public:
  SparseRows() = default;
  explicit SparseRows(size_t columns) : columns_(columns) {}
  /// Row i has the entries from `starts[i]` to `starts[i + 1]`. Set them all before reading any.
  SparseRows(size_t columns, std::vector<size_t> starts);

  size_t rows() const { return starts_.size() - 1; }
  size_t columns() const { return columns_; }
  size_t stored() const { return values_.size(); }

  void reserve(size_t entries);
  /// The row's columns must be below columns().
  void append(const SparseRow& row);
  /// The rows of each part in turn. Their columns must be as many as here.
  void append(std::span<const SparseRows> parts);
  /// Threads may set different entries at once.
  void set_columns(size_t first_entry, std::span<const uint32_t> columns);
  void set_values(size_t first_entry, std::span<const float> values);
  void read(size_t index, SparseRow& row) const;
  /// Starts to fetch the row that will be read next, and the bounds of the one after it.
  void prefetch(size_t next, size_t after_it) const;

  SparseRows transposed() const;
  /// Makes column `order[j]` column j and sorts each row by column. Repeated entries are summed and zeros go.
  void reorder_columns(const Indices& order);
  /// Leaves only these columns, which must ascend.
  void keep_columns(const Indices& kept);

 private:
  bool narrow() const { return columns_ <= size_t{1} << 16U; }
  uint32_t column_at(size_t entry) const { return narrow() ? narrow_columns_[entry] : wide_columns_[entry]; }
  void set_entry(size_t entry, size_t column, float value);
  template <class Column>
  SparseRows transposed(const LargeVector<Column>& columns) const;
  void resize_entries(size_t count);

  size_t columns_ = 0;
  std::vector<size_t> starts_{0};
  LargeVector<uint16_t> narrow_columns_;
  LargeVector<uint32_t> wide_columns_;
  LargeVector<float> values_;
};

}  // namespace phenoproof
