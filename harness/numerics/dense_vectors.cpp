#include "harness/numerics/dense_vectors.hpp"

#include <array>

#include "harness/numerics/float_matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/numerics/dense_vectors.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// No product is fused with its sum, so every instruction set gives the same bits.
HWY_BEFORE_NAMESPACE();
namespace phenoproof::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

double sum_products(const double* first, const double* second, size_t count) {
  const hn::CappedTag<double, kLaneGroup> d;
  constexpr size_t lanes = hn::MaxLanes(d);
  hn::Vec<decltype(d)> sums[kLaneGroup / lanes];  // NOLINT(modernize-avoid-c-arrays): must stay in registers
  for (auto& sum : sums) sum = hn::Zero(d);
  size_t i = 0;
  for (; i + kLaneGroup <= count; i += kLaneGroup) {
#pragma GCC unroll 8
    for (size_t k = 0; k < kLaneGroup; k += lanes)
      sums[k / lanes] += hn::LoadU(d, first + i + k) * hn::LoadU(d, second + i + k);
  }
  std::array<double, kLaneGroup> parts{};
  for (size_t k = 0; k < kLaneGroup; k += lanes) hn::StoreU(sums[k / lanes], d, &parts[k]);
  double total = std::accumulate(parts.begin(), parts.end(), 0.0);
  for (; i < count; ++i) total += first[i] * second[i];
  return total;
}

void add_products(double* target, double factor, const double* source, size_t count) {
  const hn::ScalableTag<double> d;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d))
    hn::StoreU(hn::LoadU(d, target + i) + hn::Set(d, factor) * hn::LoadU(d, source + i), d, target + i);
  for (; i < count; ++i) target[i] += factor * source[i];
}

size_t find_below(const float* values, size_t count, float bound) {
  const hn::ScalableTag<float> d;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    const intptr_t lane = hn::FindFirstTrue(d, hn::LoadU(d, values + i) < hn::Set(d, bound));
    if (lane >= 0) return i + static_cast<size_t>(lane);
  }
  while (i < count && !(values[i] < bound)) ++i;
  return i;
}

std::pair<size_t, size_t> count_against(const double* values, size_t count, double bound) {
  const hn::ScalableTag<double> d;
  size_t above = 0;
  size_t equal = 0;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    above += hn::CountTrue(d, hn::Set(d, bound) < hn::LoadU(d, values + i));
    equal += hn::CountTrue(d, hn::Set(d, bound) == hn::LoadU(d, values + i));
  }
  for (; i < count; ++i) {
    above += static_cast<size_t>(bound < values[i]);
    equal += static_cast<size_t>(bound == values[i]);
  }
  return {above, equal};
}

}  // namespace phenoproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phenoproof {

HWY_EXPORT(sum_products);
HWY_EXPORT(add_products);
HWY_EXPORT(find_below);
HWY_EXPORT(count_against);

std::pair<size_t, size_t> count_above_and_equal(std::span<const double> values, double bound) {
  return HWY_DYNAMIC_DISPATCH(count_against)(values.data(), values.size(), bound);
}

size_t first_below(std::span<const float> values, float bound) {
  return HWY_DYNAMIC_DISPATCH(find_below)(values.data(), values.size(), bound);
}

double dot_product(std::span<const double> first, std::span<const double> second) {
  return HWY_DYNAMIC_DISPATCH(sum_products)(first.data(), second.data(), first.size());
}

void add_multiple(std::span<double> target, double factor, std::span<const double> source) {
  HWY_DYNAMIC_DISPATCH(add_products)(target.data(), factor, source.data(), target.size());
}

}  // namespace phenoproof
#endif
