#pragma once

#include "harness/data/sparse_rows.hpp"

namespace phenoproof {

/// Sorts sparse rows by column in linear time: an entry's place is the number of bits below its own in a
/// bitmap of the row's columns.
class RowSorter {
 public:
  explicit RowSorter(size_t columns);

  /// Repeated entries are summed, and zeros go. The answer lasts until the next call.
  const SparseRow& sorted(const SparseRow& row);

 private:
  std::vector<uint64_t> words_;
  Indices bits_before_;
  SparseRow sorted_;
};

}  // namespace phenoproof
