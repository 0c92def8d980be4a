#include "harness/numerics/kernel_cdf.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "harness/numerics/distributions.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/numerics/kernel_cdf.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phenoproof::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// `centre` is the table's entry for zero, with `reach` entries on either side.
void sum_from_table(const KernelPoints& points, double steps_per_unit, const double* centre, double reach,
                    std::span<double> values) {
  constexpr size_t group = 8;
  const hn::CappedTag<double, group> d;
  const hn::Rebind<int32_t, decltype(d)> narrow;
  for (size_t first = 0; first < values.size(); first += group) {
    const size_t count = std::min(group, values.size() - first);
    alignas(64) std::array<double, group> at{};
    std::copy_n(&values[first], count, at.begin());
    std::array<double, group> sums{};
    for (size_t k = 0; k < points.values.size(); ++k) {
      alignas(32) std::array<int32_t, group> entries;
#pragma GCC unroll 8
      for (size_t i = 0; i < group; i += hn::MaxLanes(d)) {
        const auto steps = (hn::Load(d, &at[i]) - hn::Set(d, points.values[k])) * hn::Set(d, steps_per_unit);
        hn::Store(hn::DemoteTo(narrow, hn::Min(hn::Max(steps, hn::Set(d, -reach)), hn::Set(d, reach))),
                  narrow, &entries[i]);
      }
      const double weight = points.weights.empty() ? 1 : points.weights[k];
      // Plain loads beat gather instructions on most processors.
#pragma GCC unroll 8
      for (size_t i = 0; i < group; ++i) sums[i] += weight * centre[entries[i]];
    }
    std::copy_n(sums.begin(), count, &values[first]);
  }
}

}  // namespace phenoproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phenoproof {
namespace {

constexpr size_t kStepsPerDeviation = 1000;
constexpr size_t kReach = 10 * kStepsPerDeviation;
constexpr size_t kTabulatedCounts = 1024;

std::vector<double> normal_table() {
  std::vector<double> table(2 * kReach + 1);
  for (size_t step = 0; step <= kReach; ++step) {
    table[kReach + step] =
        1 - std::erfc(static_cast<double>(step) / kStepsPerDeviation / std::numbers::sqrt2) / 2;
    table[kReach - step] = 1 - table[kReach + step];
  }
  return table;
}

// By point, then by count.
std::vector<double> poisson_table() {
  std::vector<double> table;
  std::vector<double> log_factorials{0};
  for (size_t count = 1; count < kTabulatedCounts; ++count)
    log_factorials.push_back(log_factorials.back() + std::log(count));
  for (size_t point = 0; point < kTabulatedCounts; ++point) {
    const double mean = static_cast<double>(point) + 0.5;
    const double log_mean = std::log(mean);
    for (size_t count = 0; count < kTabulatedCounts; ++count) {
      table.push_back((count > 0 ? table.back() : 0) +
                      std::exp(static_cast<double>(count) * log_mean - mean - log_factorials[count]));
    }
  }
  return table;
}

double poisson_kernel(double point, double value, const std::vector<double>& table) {
  const double gap = value - point;
  // Beyond nine deviations the CDF is within 1e-17 of its limit.
  if (gap * gap > 81 * (std::max(point, value) + 1)) return gap > 0 ? 1 : 0;
  const auto row = static_cast<size_t>(point);
  if (std::max(point, value) < kTabulatedCounts && static_cast<double>(row) == point)
    return table[row * kTabulatedCounts + static_cast<size_t>(value)];
  return poisson_cdf(value, point + 0.5);
}

}  // namespace

HWY_EXPORT(sum_from_table);

void sum_normal_cdfs(const KernelPoints& points, double bandwidth, std::span<double> values) {
  static const std::vector<double> table = normal_table();
  HWY_DYNAMIC_DISPATCH(sum_from_table)
  (points, kStepsPerDeviation / bandwidth, &table[kReach], kReach, values);
}

void sum_poisson_cdfs(const KernelPoints& points, std::span<double> values) {
  static const std::vector<double> table = poisson_table();
  const std::vector<double> at(values.begin(), values.end());
  std::ranges::fill(values, 0.0);
  for (size_t k = 0; k < points.values.size(); ++k) {
    const double weight = points.weights.empty() ? 1 : points.weights[k];
    for (size_t i = 0; i < at.size(); ++i)
      values[i] += weight * poisson_kernel(points.values[k], at[i], table);
  }
}

}  // namespace phenoproof
#endif
