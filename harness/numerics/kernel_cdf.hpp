#pragma once

#include <span>

namespace phenoproof {

/// The sample that a kernel estimate rests on. No weights means all 1.
struct KernelPoints {
  std::span<const double> values;
  std::span<const double> weights = {};
};

/// Replaces each value by the weighted sum, in the points' order, of the normal CDFs centred on them. As in
/// GSVA, the CDF comes from a table with steps of 0.001, and the index is truncated.
void sum_normal_cdfs(const KernelPoints& points, double bandwidth, std::span<double> values);

/// The same with Poisson CDFs whose means are the points plus a half. Neither side may be negative.
void sum_poisson_cdfs(const KernelPoints& points, std::span<double> values);

}  // namespace phenoproof
