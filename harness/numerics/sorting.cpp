#include "harness/numerics/sorting.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <algorithm>

namespace phenoproof {
namespace {

template <class Key>
void sort_ascending(std::span<Key> keys) {
  // The vector sort seeds itself with a system call, which costs more than sorting a few keys.
  if (keys.size() < 64) {
    std::ranges::sort(keys);
    return;
  }
  thread_local const hwy::Sorter sorter;
  sorter(keys.data(), keys.size(), hwy::SortAscending());
}

}  // namespace

void sort_keys(std::span<uint64_t> keys) { sort_ascending(keys); }
void sort_keys(std::span<double> keys) { sort_ascending(keys); }

}  // namespace phenoproof
