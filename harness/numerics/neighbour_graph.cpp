#include "harness/numerics/neighbour_graph.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"

namespace phenoproof {
namespace {

// Weights fall off from the nearest distinct point, at the rate that makes them sum to log2 of the
// neighbourhood's size.
std::vector<Edge> memberships(const std::vector<Neighbour>& nearest) {
  std::vector<float> gaps;
  float closest = 0;
  for (const Neighbour& neighbour : nearest) {
    if (closest == 0) closest = std::sqrt(neighbour.distance);
    gaps.push_back(std::sqrt(neighbour.distance) - closest);
  }
  const float target = std::log2(static_cast<float>(nearest.size() + 1));
  // The sum is convex in the rate, so Newton's steps from zero rise to the root without passing it.
  float rate = 0;
  for (int step = 0; step < 20; ++step) {
    float excess = -target;
    float slope = 0;
    for (const float gap : gaps) {
      const float weight = std::exp(-rate * gap);
      excess += weight;
      slope += gap * weight;
    }
    if (excess < 1e-4F || slope < 1e-6F * gaps.back() || slope == 0) break;
    rate += excess / slope;
  }
  std::vector<Edge> edges;
  for (size_t k = 0; k < nearest.size(); ++k) edges.push_back({nearest[k].point, std::exp(-rate * gaps[k])});
  return edges;
}

}  // namespace

WeightedGraph neighbour_graph(const Neighbours& neighbours) {
  std::vector<std::vector<Edge>> edges(neighbours.size());
  parallel_blocks(edges.size(), 1024, [&](const Block& block) {
    for (size_t i = block.begin; i < block.end; ++i) edges[i] = memberships(neighbours[i]);
  });
  for (uint32_t i = 0; i < edges.size(); ++i) {
    for (size_t k = 0; k < neighbours[i].size(); ++k)
      edges[edges[i][k].to].push_back({i, edges[i][k].weight});
  }
  WeightedGraph graph;
  for (std::vector<Edge>& own : edges) {
    std::ranges::sort(own, [](const Edge& a, const Edge& b) {
      return std::pair(a.to, a.weight) < std::pair(b.to, b.weight);
    });
    for (size_t k = 0; k < own.size(); ++k) {
      if (k > 0 && own[k].to == own[k - 1].to) {
        graph.edges.back().weight += own[k].weight * (1 - own[k - 1].weight);
      } else {
        graph.edges.push_back(own[k]);
      }
    }
    graph.starts.push_back(graph.edges.size());
  }
  return graph;
}

}  // namespace phenoproof
