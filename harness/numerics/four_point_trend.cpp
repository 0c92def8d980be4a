#include "harness/numerics/four_point_trend.hpp"

#include <cmath>

#include "harness/numerics/correlation.hpp"
#include "harness/numerics/distributions.hpp"

namespace phenoproof {
namespace {

// What the smoother leaves of the squared quadratic and cubic contrasts.
double smoothed_residual(double quadratic, double cubic) {
  // How much more the spline's penalty weighs the cubic.
  constexpr double stiffness = 25.0 / 3;
  if (quadratic <= cubic) return 0;
  if (quadratic >= stiffness * cubic) return quadratic + cubic;
  const double penalty = (stiffness * cubic - quadratic) / (stiffness * (quadratic - cubic));
  return quadratic / std::pow(1 + penalty, 2) + cubic / std::pow(1 + stiffness * penalty, 2);
}

}  // namespace

FourPointTrend four_point_trend(const std::array<double, 4>& values) {
  const double outer = values[3] - values[0];
  const double inner = values[2] - values[1];
  const double bend = (values[0] - values[1]) + (values[3] - values[2]);
  const double slope = (3 * outer + inner) / 10;
  const double residual = smoothed_residual(bend * bend / 4, std::pow(outer - 3 * inner, 2) / 20);
  const double p = two_sided_t_p(slope == 0 ? 0 : slope / std::sqrt(residual / 10), 2);
  const bool is_called = p < 0.05 && slope * spearman({values.begin(), values.end()}, {1, 2, 3, 4}) > 0;
  return {slope, p, !is_called ? Trend::none : slope > 0 ? Trend::rising : Trend::falling};
}

}  // namespace phenoproof
