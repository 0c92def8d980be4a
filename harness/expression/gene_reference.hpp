#pragma once

#include "harness/data/matrix.hpp"
#include "harness/numerics/kernel_cdf.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Each gene's distribution over some cells or samples, for the scores that are relative to one.
struct GeneReference {
  Numbers means;
  /// Zero for a constant gene, and for one that the reference lacks.
  Numbers deviations;
  /// Gene after gene, for GSVA's kernels. No weights means all 1.
  Numbers points = {};
  Numbers weights = {};
  /// Where each gene's points start and end.
  std::vector<size_t> starts = {};
  std::vector<size_t> ends = {};

  KernelPoints points_of(size_t gene) const;
  /// Gene j becomes what gene `genes[j]` was; kAbsent is one that it lacks.
  GeneReference select(const Indices& genes) &&;
};

enum class ReferencePoints {
  none,
  /// Beyond 1,024 rows, each gene's values are drawn from at most 5,000 and merged into 128 weighted points.
  bounded,
  all
};

/// The background must be zero.
GeneReference learn_reference(const Profiles& profiles, ReferencePoints points);

}  // namespace phenoproof
