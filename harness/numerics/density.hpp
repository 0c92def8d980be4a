#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// A Gaussian kernel density at 512 equally spaced points, from three bandwidths below the least value to
/// three above the greatest.
struct Density {
  /// Silverman's, as R's `bw.nrd0`.
  double bandwidth = 0;
  Numbers places;
  Numbers heights;

  /// The interior places, in ascending order, where the density stops falling and then rises.
  Numbers troughs() const;
};

/// Values are binned linearly first, as R's `density` does. Empty if all are equal.
Density estimate_density(const Numbers& values, double least_bandwidth = 0);

}  // namespace phenoproof
