#pragma once

#include "harness/data/matrix.hpp"
#include "harness/numerics/neighbour_graph.hpp"

namespace phenoproof {

/// A map of cell states that is drawn without any outcome: some training cells as landmarks, each linked to
/// its nearest.
struct CellMap {
  /// Genes by coordinates.
  FloatMatrix axes;
  FloatMatrix landmarks;
  /// For each landmark, the nearest others.
  std::vector<Indices> links;

  WeightedGraph graph() const;
};

/// For each cell, its nearest landmarks, the nearest first.
using Places = std::vector<Indices>;

/// With no more columns than this, the map's coordinates are the columns themselves.
inline constexpr size_t kCoordinates = 30;

/// With the places of the cells that it was drawn from.
std::pair<CellMap, Places> draw_map(const Matrix& standardised, const Random& random);

Places place_cells(const CellMap& map, const Matrix& standardised);
/// The same from the cells' product with its axes.
Places nearest_landmarks(const FloatMatrix& coordinates, const FloatMatrix& landmarks);

}  // namespace phenoproof
