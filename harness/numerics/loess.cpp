#include "harness/numerics/loess.hpp"

#include <Eigen/QR>
#include <cmath>

#include "harness/core/parallel.hpp"

namespace phenoproof {
namespace {

struct Knot {
  double x;
  double value;
  double slope;
};

// Cuts sorted points at the median, moved to the nearest end of a run of ties, until the pieces are small.
void add_cuts(const std::vector<double>& x, size_t begin, size_t end, size_t largest,
              std::vector<double>& cuts) {
  if (end - begin <= largest || x[begin] == x[end - 1]) return;
  const size_t median = (begin + end - 1) / 2;
  const auto tied = std::equal_range(x.data() + begin, x.data() + end, x[median]);
  const auto first_tied = static_cast<size_t>(tied.first - x.data());
  const auto after_tied = static_cast<size_t>(tied.second - x.data());
  const bool cut_above =
      first_tied == begin || (after_tied < end && after_tied - median <= median - first_tied + 2);
  const size_t split = cut_above ? after_tied : first_tied;
  add_cuts(x, begin, split, largest, cuts);
  cuts.push_back(x[split - 1]);
  add_cuts(x, split, end, largest, cuts);
}

Knot fit_at(double place, const std::vector<double>& x, const std::vector<double>& y, size_t neighbours) {
  std::vector<double> distances;
  for (const double point : x) distances.push_back(std::abs(point - place));
  std::nth_element(distances.data(), distances.data() + neighbours - 1, distances.data() + distances.size());
  // The margin keeps some weight when all the neighbours are tied.
  const double radius = distances[neighbours - 1] * (1 + 1e-9) + 1e-12;
  Eigen::Matrix3d products = Eigen::Matrix3d::Zero();
  Eigen::Vector3d responses = Eigen::Vector3d::Zero();
  for (size_t i = 0; i < x.size(); ++i) {
    const double t = (x[i] - place) / radius;
    if (std::abs(t) >= 1) continue;
    const double root = 1 - std::abs(t * t * t);
    const Eigen::Vector3d powers(1, t, t * t);
    products += root * root * root * powers * powers.transpose();
    responses += root * root * root * y[i] * powers;
  }
  const Eigen::Vector3d coefficients = products.completeOrthogonalDecomposition().solve(responses);
  return {place, coefficients[0], coefficients[1] / radius};
}

double hermite(const Knot& left, const Knot& right, double place) {
  const double width = right.x - left.x;
  const double t = (place - left.x) / width;
  return (1 - t) * (1 - t) * ((1 + 2 * t) * left.value + t * width * left.slope) +
         t * t * ((3 - 2 * t) * right.value - (1 - t) * width * right.slope);
}

}  // namespace

std::vector<double> loess(const std::vector<double>& x, const std::vector<double>& y, double span) {
  if (x.empty()) return {};
  const std::vector<double> sorted = pick(x, order_of(x));
  const double in_span = static_cast<double>(x.size()) * span;
  const size_t neighbours = std::min(x.size(), std::max<size_t>(static_cast<size_t>(in_span + 1e-5), 5));
  const double margin = 0.005 * std::max(sorted.back() - sorted.front(), 1e-6);

  std::vector<double> cuts{sorted.front() - margin};
  add_cuts(sorted, 0, x.size(), static_cast<size_t>(in_span * 0.2), cuts);
  cuts.push_back(sorted.back() + margin);
  std::vector<Knot> knots(cuts.size());
  parallel_for(cuts.size(), [&](size_t k) { knots[k] = fit_at(cuts[k], x, y, neighbours); });

  std::vector<double> fitted;
  for (const double place : x) {
    const auto right = static_cast<size_t>(std::ranges::lower_bound(cuts, place) - cuts.begin());
    fitted.push_back(hermite(knots[right - 1], knots[right], place));
  }
  return fitted;
}

}  // namespace phenoproof
