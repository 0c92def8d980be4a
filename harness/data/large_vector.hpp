#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace phenoproof {

/// Touching fresh memory is most of the cost of loading a matrix. So this asks for huge pages, and leaves new
/// numbers unset for the threads that fill them.
template <class Number>
struct LargeAllocator {
  using value_type = Number;

  LargeAllocator() = default;
  template <class Other>
  explicit LargeAllocator(const LargeAllocator<Other>& /*other*/) {}
  bool operator==(const LargeAllocator&) const = default;

  Number* allocate(size_t count) {
    Number* const numbers = std::allocator<Number>().allocate(count);
#ifdef MADV_HUGEPAGE
    constexpr size_t huge_page = size_t{1} << 21U;
    void* start = numbers;
    size_t bytes = count * sizeof(Number);
    if (std::align(huge_page, huge_page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
#endif
    return numbers;
  }
  void deallocate(Number* numbers, size_t count) { std::allocator<Number>().deallocate(numbers, count); }
  void construct(Number* /*place*/) {}
};

template <class Number>
using LargeVector = std::vector<Number, LargeAllocator<Number>>;

}  // namespace phenoproof
