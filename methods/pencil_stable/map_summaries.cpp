#include "methods/pencil_stable/map_summaries.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"

namespace phenoproof::stable {
namespace {

constexpr size_t kWalkSteps = 8;

// Each row becomes the mean of itself and its neighbours.
void walk(const WeightedGraph& graph, const FloatMatrix& from, FloatMatrix& to) {
  parallel_blocks(from.rows(), 512, [&](const Block& block) {
    for (size_t node = block.begin; node < block.end; ++node) {
      float* const sums = to.row(node);
      std::copy_n(from.row(node), from.width(), sums);
      for (const Edge& edge : graph.edges_of(node))
        std::transform(sums, sums + from.width(), from.row(edge.to), sums, std::plus());
      const float share = 1 / static_cast<float>(graph.edges_of(node).size() + 1);
      for (size_t j = 0; j < from.width(); ++j) sums[j] *= share;
    }
  });
}

}  // namespace

FloatMatrix abundances(const CellMap& map, const Places& places, const std::vector<Indices>& groups) {
  FloatMatrix shares(map.landmarks.rows(), groups.size());
  for (size_t group = 0; group < groups.size(); ++group) {
    for (const uint32_t cell : groups[group]) {
      const auto share =
          static_cast<float>(shares.rows()) / static_cast<float>(groups[group].size() * places[cell].size());
      for (const uint32_t landmark : places[cell]) shares.row(landmark)[group] += share;
    }
  }
  const WeightedGraph graph = map.graph();
  FloatMatrix next = shares;
  for (size_t step = 0; step < kWalkSteps; ++step) {
    walk(graph, shares, next);
    std::swap(shares, next);
  }
  // The root gives a rare state's counts the same noise as a common one's.
  for (size_t i = 0; i < shares.rows(); ++i)
    std::transform(shares.row(i), shares.row(i) + groups.size(), shares.row(i),
                   [](float share) { return std::sqrt(share); });
  return shares.transposed();
}

Indices regions_of_cells(const Indices& of_landmarks, const Places& places) {
  Indices regions(places.size());
  parallel_blocks(places.size(), 2048, [&](const Block& block) {
    for (size_t cell = block.begin; cell < block.end; ++cell) {
      const Indices near = pick(of_landmarks, places[cell]);
      std::ptrdiff_t most = 0;
      for (size_t k = 0; k < near.size() && 2 * most < std::ssize(near); ++k) {
        const std::ptrdiff_t votes = std::ranges::count(near, near[k]);
        if (votes > most) regions[cell] = near[k];
        most = std::max(most, votes);
      }
    }
  });
  return regions;
}

}  // namespace phenoproof::stable
