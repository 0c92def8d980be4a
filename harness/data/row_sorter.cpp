#include "harness/data/row_sorter.hpp"

#include <algorithm>
#include <bit>

#include "harness/core/parallel.hpp"

// Only for the instruction that counts bits.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/data/row_sorter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phenoproof::HWY_NAMESPACE {

// Says whether any sum is zero.
bool place_entries(const SparseRow& row, std::span<uint64_t> words, uint32_t* bits_before,
                   SparseRow& sorted) {
  const auto bit_of = [](uint32_t column) { return uint64_t{1} << (column % 64); };
  for (const uint32_t column : row.columns) words[column / 64] |= bit_of(column);
  uint32_t count = 0;
#pragma GCC unroll 4
  for (size_t word = 0; word < words.size(); ++word) {
    bits_before[word] = count;
    count += static_cast<uint32_t>(std::popcount(words[word]));
  }
  sorted.columns.resize(count);
  sorted.values.assign(count, 0);
  int zeros = 0;
  for (size_t k = 0, size = row.size(); k < size; ++k) {
    const uint32_t column = row.columns[k];
    const uint32_t place = bits_before[column / 64] +
                           static_cast<uint32_t>(std::popcount(words[column / 64] & (bit_of(column) - 1)));
    sorted.columns[place] = column;
    sorted.values[place] += row.values[k];
  }
  for (const float value : sorted.values) zeros |= value == 0 ? 1 : 0;
  std::ranges::fill(words, 0);
  return zeros != 0;
}

}  // namespace phenoproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phenoproof {

HWY_EXPORT(place_entries);

RowSorter::RowSorter(size_t columns) : words_(block_count(columns, 64)), bits_before_(words_.size()) {}

const SparseRow& RowSorter::sorted(const SparseRow& row) {
  if (HWY_DYNAMIC_DISPATCH(place_entries)(row, words_, bits_before_.data(), sorted_))
    sorted_.filter([](uint32_t, float value) { return value != 0; });
  return sorted_;
}

}  // namespace phenoproof
#endif
