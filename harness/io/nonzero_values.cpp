#include "harness/io/nonzero_values.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/io/nonzero_values.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phenoproof::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Values are compared as bits without their sign, so that NaN is kept and -0 is not.
template <class Lanes>
size_t gather_lanes(Lanes d, const float* values, uint32_t first, uint32_t* positions, float* kept) {
  const hn::RebindToFloat<Lanes> as_float;
  const auto bits = hn::BitCast(d, hn::LoadU(as_float, values));
  const auto nonzero = hn::Ne(hn::ShiftLeft<1>(bits), hn::Zero(d));
  hn::StoreU(hn::Compress(hn::Iota(d, 0) + hn::Set(d, first), nonzero), d, positions);
  hn::StoreU(hn::BitCast(as_float, hn::Compress(bits, nonzero)), as_float, kept);
  return hn::CountTrue(d, nonzero);
}

size_t gather_all(std::span<const float> values, uint32_t first, uint32_t* positions, float* kept) {
  size_t count = 0;
  size_t j = 0;
  const auto gather_by = [&](auto d) HWY_ATTR {
    for (; j + hn::Lanes(d) <= values.size(); j += hn::Lanes(d))
      count += gather_lanes(d, &values[j], first + static_cast<uint32_t>(j), positions + count, kept + count);
  };
  gather_by(hn::ScalableTag<uint32_t>());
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
