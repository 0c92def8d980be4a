#pragma once

#include "harness/data/sparse_rows.hpp"

namespace phenoproof {

/// Leaves only some columns in sparse rows, and numbers them by their place among those.
class ColumnSelector {
 public:
  /// Each column at most once; kAbsent leaves a number unused.
  ColumnSelector(const Indices& columns, size_t of_all)
      : takes_all_(columns == all_indices(of_all)), places_(invert(columns, of_all)) {
    for (const uint32_t place : places_) wanted_.push_back(place != kAbsent ? 1 : 0);
  }

  bool takes_all() const { return takes_all_; }

  template <class Value>
  void apply(SparseRowOf<Value>& row) const {
    if (takes_all_) return;
    // Listed apart first: moving entries while the row is scanned makes each load wait for the stores before
    // it.
    thread_local Indices listed;
    if (listed.size() < row.size()) listed.resize(row.size());
    uint32_t* const kept = listed.data();
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t k = 0; k < row.size(); ++k) {
      kept[count] = static_cast<uint32_t>(k);
      count += wanted_[row.columns[k]];
    }
    for (size_t k = 0; k < count; ++k) {
      row.columns[k] = places_[row.columns[kept[k]]];
      row.values[k] = row.values[kept[k]];
    }
    row.resize(count);
  }

 private:
  bool takes_all_;
  Indices places_;
  /// Small enough for the L1 cache.
  std::vector<uint8_t> wanted_;
};

}  // namespace phenoproof
