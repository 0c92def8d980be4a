#include "harness/io/nonzero_values.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/io/nonzero_values.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phenoproof::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kMostLanes = 8;

// For each mask, its set bits. Highway 1.0's Compress would do, but on AVX2 it copies its own table at every
// call.
alignas(32) constexpr auto kLanesOfMask = [] {
  std::array<std::array<uint32_t, kMostLanes>, 1U << kMostLanes> table{};
  for (uint32_t mask = 0; mask < table.size(); ++mask) {
    for (uint32_t bits = mask, k = 0; bits != 0; bits &= bits - 1)
      table[mask][k++] = static_cast<uint32_t>(std::countr_zero(bits));
  }
  return table;
}();

// Values are compared as bits without their sign, so that NaN is kept and -0 is not.
template <class Lanes>
HWY_INLINE size_t gather_lanes(Lanes d, const float* values, uint32_t first, uint32_t* positions,
                               float* kept) {
  const hn::RebindToFloat<Lanes> as_float;
  const auto bits = hn::BitCast(d, hn::LoadU(as_float, values));
  const auto nonzero = hn::Ne(hn::ShiftLeft<1>(bits), hn::Zero(d));
  std::array<uint8_t, 8> mask;
  hn::StoreMaskBits(d, nonzero, mask.data());
  const auto lanes = hn::Load(d, kLanesOfMask[mask[0]].data());
  hn::StoreU(lanes + hn::Set(d, first), d, positions);
  hn::StoreU(hn::BitCast(as_float, hn::TableLookupLanes(bits, hn::IndicesFromVec(d, lanes))), as_float, kept);
  return hn::CountTrue(d, nonzero);
}

size_t gather_all(std::span<const float> values, uint32_t first, uint32_t* positions, float* kept) {
  size_t count = 0;
  size_t j = 0;
  const auto gather_by = [&](auto d) HWY_ATTR {
    for (; j + hn::Lanes(d) <= values.size(); j += hn::Lanes(d))
      count += gather_lanes(d, &values[j], first + static_cast<uint32_t>(j), positions + count, kept + count);
  };
  gather_by(hn::CappedTag<uint32_t, kMostLanes>());
  gather_by(hn::CappedTag<uint32_t, 1>());
  return count;
}

}  // namespace phenoproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phenoproof {

HWY_EXPORT(gather_all);

size_t gather_nonzero(std::span<const float> values, uint32_t first, uint32_t* positions, float* kept) {
  return HWY_DYNAMIC_DISPATCH(gather_all)(values, first, positions, kept);
}

}  // namespace phenoproof
#endif
