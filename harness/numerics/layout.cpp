#include "harness/numerics/layout.hpp"

#include <cmath>

namespace phenoproof {
namespace {

constexpr size_t kRepulsionsPerAttraction = 5;
constexpr float kLongestStep = 4;
// Once the clusters have found their places, a stronger push keeps more of each point's own neighbours beside
// it.
constexpr float kLateRepulsion = 1.7F;

Layout initial_layout(const FloatMatrix& points, Random& random) {
  float extent = 1e-12F;
  for (size_t i = 0; i < points.rows(); ++i) extent = std::max(extent, std::abs(points.row(i)[0]));
  Layout layout(points.rows());
  for (size_t i = 0; i < layout.size(); ++i) {
    // The jitter parts equal points, between which there is no force.
    for (size_t axis = 0; axis < 2; ++axis)
      layout[i][axis] = 10 * points.row(i)[axis] / extent + 1e-3F * static_cast<float>(random.uniform());
  }
  return layout;
}

float limited(float step) { return std::min(std::max(step, -kLongestStep), kLongestStep); }

void attract(std::array<float, 2>& a, std::array<float, 2>& b, float rate) {
  const float x = a[0] - b[0];
  const float y = a[1] - b[1];
  const float pull = rate * 2 / (1 + x * x + y * y);
  a = {a[0] - pull * x, a[1] - pull * y};
  b = {b[0] + pull * x, b[1] + pull * y};
}

// The pushes are all taken from one place, so that they need not wait for each other.
void repel(std::array<float, 2>& point, const Layout& layout, float rate, float strength, Random& random) {
  float push_x = 0;
  float push_y = 0;
  for (size_t draw = 0; draw < kRepulsionsPerAttraction; ++draw) {
    const std::array<float, 2>& other = layout[random.below(layout.size())];
    const float x = point[0] - other[0];
    const float y = point[1] - other[1];
    const float square = x * x + y * y;
    const float push = 2 * strength / ((1e-3F + square) * (1 + square));
    push_x += limited(push * x);
    push_y += limited(push * y);
  }
  point = {point[0] + rate * push_x, point[1] + rate * push_y};
}

}  // namespace

Layout umap_layout(const WeightedGraph& graph, const FloatMatrix& points, Random random) {
  if (points.columns() == 0) return Layout(points.rows());
  Layout layout = initial_layout(points, random);
  const size_t epochs = graph.nodes() <= 10'000 ? 500 : 200;
  // An edge acts whenever its weight has added up to one.
  std::vector<float> due(graph.edges.size());
  for (float& share : due) share = static_cast<float>(random.uniform());
  std::vector<std::pair<uint32_t, uint32_t>> acting(graph.edges.size() + 1);
  for (size_t epoch = 0; epoch < epochs; ++epoch) {
    const float left = 1 - static_cast<float>(epoch) / static_cast<float>(epochs);
    const float strength = std::lerp(1.0F, kLateRepulsion, std::min(1.0F, 2 * (1 - left)));
    size_t count = 0;
    for (uint32_t node = 0; node < graph.nodes(); ++node) {
      for (size_t e = graph.starts[node]; e < graph.starts[node + 1]; ++e) {
        const int acts = static_cast<int>(due[e] += graph.edges[e].weight);
        due[e] -= static_cast<float>(acts);
        acting[count] = {node, graph.edges[e].to};
        count += acts > 0 ? 1 : 0;
      }
    }
    // Taking edges from several stretches in turn keeps successive steps independent.
    constexpr size_t stretches = 4;
    const size_t length = (count + stretches - 1) / stretches;
    for (size_t step = 0; step < length; ++step) {
      for (size_t k = step; k < count; k += length) {
        attract(layout[acting[k].first], layout[acting[k].second], left * left);
        repel(layout[acting[k].first], layout, left * left, strength, random);
      }
    }
  }
  return layout;
}

}  // namespace phenoproof
