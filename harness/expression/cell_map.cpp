#include "harness/expression/cell_map.hpp"

#include <cmath>

#include "harness/numerics/matrix_product.hpp"
#include "harness/numerics/pca.hpp"

namespace phenoproof {
namespace {

constexpr size_t kMostLandmarks = 10'000;
constexpr size_t kNearest = 15;
// Enough for the weakest components to be the same whatever the seed.
constexpr size_t kPcaIterations = 20;

// Each component is shrunk by the share of its variance that the last one has too. Noise then drops out, with
// no number of components to choose.
FloatMatrix denoising_axes(const Matrix& matrix, const Random& random) {
  if (matrix.columns() <= kCoordinates) {
    FloatMatrix identity(matrix.columns(), matrix.columns());
    for (size_t j = 0; j < matrix.columns(); ++j) identity.row(j)[j] = 1;
    return identity;
  }
  PrincipalAxes found = principal_axes(matrix, kCoordinates, kPcaIterations, random);
  for (size_t k = 0; k < found.variances.size(); ++k) {
    const double signal = found.variances[k] > 0 ? 1 - found.variances.back() / found.variances[k] : 0;
    for (size_t j = 0; j < found.axes.rows(); ++j)
      found.axes.row(j)[k] *= static_cast<float>(std::sqrt(std::max(signal, 0.0)));
  }
  return std::move(found.axes);
}

}  // namespace

WeightedGraph CellMap::graph() const {
  // At equal distances, every link has the same weight.
  Neighbours neighbours(links.size());
  for (size_t i = 0; i < links.size(); ++i) {
    for (const uint32_t other : links[i]) neighbours[i].push_back({1, other});
  }
  return neighbour_graph(neighbours);
}

Places nearest_landmarks(const FloatMatrix& coordinates, const FloatMatrix& landmarks) {
  Places places;
  for (const std::vector<Neighbour>& nearest : nearest_among(coordinates, landmarks, kNearest)) {
    Indices& own = places.emplace_back(nearest.size());
    std::ranges::transform(nearest, own.begin(), [](const Neighbour& neighbour) { return neighbour.point; });
  }
  return places;
}

std::pair<CellMap, Places> draw_map(const Matrix& standardised, const Random& random) {
  CellMap map{denoising_axes(standardised, random.child("axes"))};
  const FloatMatrix coordinates = multiply(standardised, map.axes);
  const Indices chosen = random.child("landmarks").subset(standardised.rows(), kMostLandmarks);
  map.landmarks = coordinates.select_rows(chosen);
  Places places = nearest_landmarks(coordinates, map.landmarks);
  map.links = pick(places, chosen);
  for (uint32_t i = 0; i < chosen.size(); ++i) {
    // Among many equal cells, a landmark need not be in its own list.
    if (std::erase(map.links[i], i) == 0) map.links[i].pop_back();
  }
  return {std::move(map), std::move(places)};
}

Places place_cells(const CellMap& map, const Matrix& standardised) {
  return nearest_landmarks(multiply(standardised, map.axes), map.landmarks);
}

}  // namespace phenoproof
