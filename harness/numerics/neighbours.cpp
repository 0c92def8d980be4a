#include "harness/numerics/neighbours.hpp"

#include <array>

#include "harness/core/parallel.hpp"
#include "harness/numerics/dense_vectors.hpp"

namespace phenoproof {
namespace {

constexpr size_t kQueryBlock = 96;
// Rows a power of two apart would compete for a few sets of the L1 cache.
constexpr size_t kPanelPoints = 320;
constexpr size_t kPointsPerRegion = 400;
constexpr size_t kLloydIterations = 10;
constexpr size_t kRefinements = 2;

float squared_distance(const float* a, const float* b, size_t width) {
  std::array<float, kLaneGroup> sums{};
  for (size_t j = 0; j < width; j += kLaneGroup) {
    for (size_t lane = 0; lane < kLaneGroup; ++lane)
      sums[lane] += (a[j + lane] - b[j + lane]) * (a[j + lane] - b[j + lane]);
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

// Keeps the list sorted and at its length.
void offer(std::vector<Neighbour>& nearest, Neighbour candidate) {
  size_t place = nearest.size() - 1;
  if (!(candidate < nearest[place])) return;
  for (; place > 0 && candidate < nearest[place - 1]; --place) nearest[place] = nearest[place - 1];
  nearest[place] = candidate;
}

// A query with a 1 appended, times such a panel, gives its squared distances less its own squared length.
FloatMatrix as_panel(const FloatMatrix& points, const Block& block) {
  const size_t dimensions = points.columns();
  FloatMatrix panel(dimensions + 1, kPanelPoints);
  for (size_t i = 0; i < block.size(); ++i) {
    const float* const point = points.row(block.begin + i);
    for (size_t j = 0; j < dimensions; ++j) {
      panel.row(j)[i] = -2 * point[j];
      panel.row(dimensions)[i] += point[j] * point[j];
    }
  }
  return panel;
}

void scan(const float* distances, size_t first, size_t count, std::vector<Neighbour>& nearest) {
  for (size_t k = 0; (k += first_below({distances + k, count - k}, nearest.back().distance)) < count; ++k)
    offer(nearest, {distances[k], static_cast<uint32_t>(first + k)});
}

std::vector<Indices> regions_of(const FloatMatrix& points, const FloatMatrix& centres) {
  std::vector<Indices> regions(centres.rows());
  const Neighbours nearest = nearest_among(points, centres, 1);
  for (uint32_t i = 0; i < points.rows(); ++i) regions[nearest[i][0].point].push_back(i);
  return regions;
}

// Searches `candidates`, which include the queries, and leaves each query out of its own list.
void search(const FloatMatrix& points, const Indices& queries, const Indices& candidates, size_t count,
            Neighbours& found) {
  Neighbours nearest = nearest_among(points.select_rows(queries), points.select_rows(candidates), count + 1);
  for (size_t i = 0; i < queries.size(); ++i) {
    for (Neighbour& neighbour : nearest[i]) neighbour.point = candidates[neighbour.point];
    std::erase_if(nearest[i], [&](const Neighbour& neighbour) { return neighbour.point == queries[i]; });
    nearest[i].resize(count);
    found[queries[i]] = std::move(nearest[i]);
  }
}

// Each point's neighbours, and at most as many of the points whose neighbour it is.
std::vector<Indices> links_of(const Neighbours& known) {
  std::vector<Indices> linked(known.size());
  for (uint32_t i = 0; i < known.size(); ++i) {
    for (const Neighbour& neighbour : known[i]) linked[i].push_back(neighbour.point);
  }
  for (uint32_t i = 0; i < known.size(); ++i) {
    for (const Neighbour& neighbour : known[i]) {
      if (linked[neighbour.point].size() < 2 * known[i].size()) linked[neighbour.point].push_back(i);
    }
  }
  return linked;
}

// Tries the neighbours of neighbours, as NN-descent does (Dong, Charikar and Li).
Neighbours refined(const FloatMatrix& points, const Neighbours& known) {
  const std::vector<Indices> linked = links_of(known);
  Neighbours better = known;
  parallel_blocks(known.size(), 8192, [&](const Block& block) {
    Indices tried_by(known.size(), kAbsent);
    for (const uint32_t i : block.indices()) {
      tried_by[i] = i;
      for (const Neighbour& neighbour : known[i]) tried_by[neighbour.point] = i;
      for (const uint32_t via : linked[i]) {
        for (const uint32_t other : linked[via]) {
          if (std::exchange(tried_by[other], i) != i)
            offer(better[i], {squared_distance(points.row(i), points.row(other), points.width()), other});
        }
      }
    }
  });
  return better;
}

}  // namespace

Neighbours nearest_among(const FloatMatrix& queries, const FloatMatrix& candidates, size_t count) {
  count = std::min(count, candidates.rows());
  Neighbours nearest(queries.rows(),
                     std::vector<Neighbour>(count, {std::numeric_limits<float>::infinity(), 0}));
  if (count == 0) return nearest;
  std::vector<FloatMatrix> panels(block_count(candidates.rows(), kPanelPoints));
  parallel_blocks(candidates.rows(), kPanelPoints,
                  [&](const Block& block) { panels[block.index] = as_panel(candidates, block); });
  parallel_blocks(queries.rows(), kQueryBlock, [&](const Block& block) {
    FloatMatrix extended(block.size(), queries.columns() + 1);
    for (size_t i = 0; i < block.size(); ++i)
      *std::copy_n(queries.row(block.begin + i), queries.columns(), extended.row(i)) = 1;
    FloatMatrix distances(block.size(), kPanelPoints);
    for (size_t first = 0; first < candidates.rows(); first += kPanelPoints) {
      multiply_into(extended, panels[first / kPanelPoints], distances);
      for (size_t i = 0; i < block.size(); ++i)
        scan(distances.row(i), first, std::min(kPanelPoints, candidates.rows() - first),
             nearest[block.begin + i]);
    }
    for (size_t i = block.begin; i < block.end; ++i) {
      for (Neighbour& neighbour : nearest[i])
        neighbour.distance =
            squared_distance(queries.row(i), candidates.row(neighbour.point), queries.width());
      std::ranges::sort(nearest[i], std::less());
    }
  });
  return nearest;
}

FloatMatrix cluster_centres(const FloatMatrix& points, size_t count, Random random) {
  const FloatMatrix sample = points.select_rows(random.subset(points.rows(), 64 * count));
  FloatMatrix centres = sample.select_rows(random.subset(sample.rows(), count));
  for (size_t iteration = 0; iteration < kLloydIterations; ++iteration) {
    const std::vector<Indices> regions = regions_of(sample, centres);
    for (size_t k = 0; k < regions.size(); ++k) {
      if (regions[k].empty()) continue;
      std::fill_n(centres.row(k), centres.columns(), 0.0F);
      const float share = 1 / static_cast<float>(regions[k].size());
      for (const uint32_t i : regions[k]) {
        for (size_t j = 0; j < centres.columns(); ++j) centres.row(k)[j] += share * sample.row(i)[j];
      }
    }
  }
  return centres;
}

Neighbours nearest_neighbours(const FloatMatrix& points, const NeighbourOptions& options,
                              const Random& random) {
  Neighbours found(points.rows());
  if (points.rows() < 2) return found;
  const size_t count = std::min(options.count, points.rows() - 1);
  const size_t enough = std::max(options.candidates, count + 1);
  if (points.rows() <= enough) {
    search(points, all_indices(points.rows()), all_indices(points.rows()), count, found);
    return found;
  }
  const FloatMatrix centres = cluster_centres(points, block_count(points.rows(), kPointsPerRegion), random);
  const std::vector<Indices> regions = regions_of(points, centres);
  parallel_for(regions.size(), [&](size_t own) {
    Indices candidates = regions[own];
    for (const uint32_t other : order_by(regions.size(), [&](uint32_t k) {
           return squared_distance(centres.row(own), centres.row(k), centres.width());
         })) {
      if (other != own && candidates.size() < enough) append(candidates, regions[other]);
    }
    search(points, regions[own], candidates, count, found);
  });
  for (size_t round = 0; round < kRefinements; ++round) found = refined(points, found);
  return found;
}

}  // namespace phenoproof
