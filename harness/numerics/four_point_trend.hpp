#pragma once

#include <array>

namespace phenoproof {

enum class Trend { falling, none, rising };

struct FourPointTrend {
  /// For each step of position.
  double slope;
  double p;
  /// None unless p is under 0.05 and Spearman's correlation with position has the slope's sign.
  Trend call;
};

/// The published test of four ordered values: mgcv's thin-plate smoother, chosen by GCV, and then a
/// regression of its fitted values on position, here in closed form. It is not calibrated: smoothing removes
/// the residual that t divides by, so about half of all noise genes get a p of 0.
FourPointTrend four_point_trend(const std::array<double, 4>& values);

}  // namespace phenoproof
