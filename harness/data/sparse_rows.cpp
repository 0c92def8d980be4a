#include "harness/data/sparse_rows.hpp"

#include <mutex>
#include <utility>

#include "harness/core/memory.hpp"
#include "harness/core/parallel.hpp"
#include "harness/core/text.hpp"
#include "harness/data/row_sorter.hpp"

namespace phenoproof {

SparseRows::SparseRows(size_t columns, std::vector<size_t> starts)
    : columns_(columns), starts_(std::move(starts)) {
  // Asking costs more than a small matrix does.
  constexpr size_t worth_asking = 10'000'000;
  if (starts_.back() > worth_asking)
    require_memory(static_cast<double>(starts_.back()) * (narrow() ? 6 : 8),
                   "a matrix of " + count_of(starts_.back(), "stored value"));
  resize_entries(starts_.back());
}

void SparseRows::reserve(size_t entries) {
  narrow() ? narrow_columns_.reserve(entries) : wide_columns_.reserve(entries);
  values_.reserve(entries);
}

void SparseRows::append(const SparseRow& row) {
  const size_t first = stored();
  resize_entries(first + row.size());
  set_columns(first, row.columns);
  set_values(first, row.values);
  starts_.push_back(stored());
}

void SparseRows::append(std::span<const SparseRows> parts) {
  std::vector<size_t> firsts;
  for (const SparseRows& part : parts) {
    firsts.push_back(starts_.back());
    for (size_t row = 1; row <= part.rows(); ++row) starts_.push_back(firsts.back() + part.starts_[row]);
  }
  resize_entries(starts_.back());
  parallel_for(parts.size(), [&](size_t i) {
    const SparseRows& part = parts[i];
    if (narrow()) {
      std::ranges::copy(part.narrow_columns_, narrow_columns_.data() + firsts[i]);
    } else {
      set_columns(firsts[i], part.wide_columns_);
    }
    set_values(firsts[i], part.values_);
  });
}

void SparseRows::set_columns(size_t first_entry, std::span<const uint32_t> columns) {
  if (narrow()) {
    std::ranges::copy(columns, narrow_columns_.data() + first_entry);
  } else {
    std::ranges::copy(columns, wide_columns_.data() + first_entry);
  }
}

void SparseRows::set_values(size_t first_entry, std::span<const float> values) {
  std::ranges::copy(values, values_.data() + first_entry);
}

void SparseRows::prefetch(size_t next, size_t after_it) const {
  __builtin_prefetch(&starts_[after_it]);
  for (size_t entry = starts_[next], end = starts_[next + 1]; entry < end; entry += 32) {
    __builtin_prefetch(narrow() ? static_cast<const void*>(&narrow_columns_[entry]) : &wide_columns_[entry]);
    __builtin_prefetch(&values_[entry]);
    __builtin_prefetch(&values_[std::min(entry + 16, end - 1)]);
  }
}

void SparseRows::read(size_t index, SparseRow& row) const {
  const size_t begin = starts_[index];
  const size_t end = starts_[index + 1];
  // Asked for at once, the lines of a row that is new to the cache arrive together.
  prefetch(index, index);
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

namespace {

struct ColumnCounts {
  /// Where each column's entries will start, and their end.
  std::vector<size_t> starts;
  bool rows_sorted;
};

template <class Column>
ColumnCounts count_columns(const std::vector<size_t>& starts, const Column* entries, size_t columns) {
  ColumnCounts counted{std::vector<size_t>(columns + 1), true};
  std::mutex mutex;
  const size_t rows = starts.size() - 1;
  parallel_blocks(rows, rows / static_cast<size_t>(thread_count()) + 1, [&](const Block& block) {
    std::vector<size_t> counts(columns);
    bool sorted = true;
    for (size_t row = block.begin; row < block.end; ++row) {
      Column last = 0;
      for (const Column column : std::span(entries + starts[row], entries + starts[row + 1])) {
        ++counts[column];
        sorted &= std::exchange(last, column) <= column;
      }
    }
    const std::scoped_lock lock(mutex);
    for (size_t j = 0; j < columns; ++j) counted.starts[j + 1] += counts[j];
    counted.rows_sorted &= sorted;
  });
  std::partial_sum(counted.starts.begin(), counted.starts.end(), counted.starts.begin());
  return counted;
}

}  // namespace

// Each thread takes some columns, a band at a time, so that the places it writes to stay in the cache. That
// needs sorted rows: others make one band.
template <class Column>
SparseRows SparseRows::transposed(const LargeVector<Column>& columns) const {
  const Column* const entries = columns.data();
  ColumnCounts counted = count_columns(starts_, entries, columns_);
  SparseRows result(rows(), counted.starts);
  constexpr size_t least_run = 48;
  const size_t bands =
      counted.rows_sorted ? std::min(columns_ / 512, stored() / (rows() + 1) / least_run) + 1 : 1;
  const size_t band_width = columns_ / bands + 1;
  size_t* const next = counted.starts.data();
  const auto fill = [&]<class Row>(Row* to_rows, const Block& part) {
    float* const to_values = result.values_.data();
    const float* const values = values_.data();
    const size_t last = stored() - 1;
    std::vector<size_t> cursors = starts_;
    for (size_t row = 0; part.begin > 0 && row < rows(); ++row)
      cursors[row] = static_cast<size_t>(
          std::lower_bound(entries + starts_[row], entries + starts_[row + 1], part.begin) - entries);
    for (size_t begin = part.begin; begin < part.end; begin += band_width) {
      const size_t limit = std::min(begin + band_width, part.end);
      for (size_t row = 0; row < rows(); ++row) {
        const size_t ahead = cursors[std::min(row + 8, rows())];
        for (size_t line = 0; line < least_run + 16 && ahead + line < stored(); line += 16) {
          __builtin_prefetch(entries + ahead + line);
          __builtin_prefetch(values + ahead + line);
        }
        size_t entry = cursors[row];
        for (const size_t end = starts_[row + 1]; entry < end && entries[entry] < limit; ++entry) {
          const size_t place = next[entries[entry]]++;
          to_rows[place] = static_cast<Row>(row);
          to_values[place] = values[entry];
          // There are too many streams for the processor to see where each goes next.
          __builtin_prefetch(to_rows + std::min(place + 32, last), 1, 2);
          __builtin_prefetch(to_values + std::min(place + 16, last), 1, 2);
        }
        cursors[row] = entry;
      }
    }
  };
  parallel_blocks(
      columns_, block_count(bands, static_cast<size_t>(thread_count())) * band_width, [&](const Block& part) {
        result.narrow() ? fill(result.narrow_columns_.data(), part) : fill(result.wide_columns_.data(), part);
      });
  return result;
}

SparseRows SparseRows::transposed() const {
  return narrow() ? transposed(narrow_columns_) : transposed(wide_columns_);
}

void SparseRows::keep_columns(const Indices& kept) {
  const Indices destination = invert(kept, columns_);
  size_t count = 0;
  for (size_t row = 0; row < rows(); ++row) {
    for (size_t entry = std::exchange(starts_[row], count); entry < starts_[row + 1]; ++entry) {
      const uint32_t column = destination[column_at(entry)];
      if (column != kAbsent) set_entry(count++, column, values_[entry]);
    }
  }
  starts_.back() = count;
  columns_ = kept.size();
  resize_entries(count);
  if (!narrow() || wide_columns_.empty()) return;
  const LargeVector<uint32_t> wide = std::move(wide_columns_);
  set_columns(0, {wide.data(), count});
}

void SparseRows::reorder_columns(const Indices& order) {
  const Indices destination = invert(order, columns_);
  std::vector<size_t> lengths(rows());
  parallel_blocks(rows(), 512, [&](const Block& block) {
    RowSorter sorter(columns_);
    SparseRow entries;
    for (size_t row = block.begin; row < block.end; ++row) {
      read(row, entries);
      for (uint32_t& column : entries.columns) column = destination[column];
      const SparseRow& sorted = sorter.sorted(entries);
      set_columns(starts_[row], sorted.columns);
      set_values(starts_[row], sorted.values);
      lengths[row] = sorted.size();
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
