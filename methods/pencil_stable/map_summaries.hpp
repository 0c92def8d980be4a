#pragma once

#include "harness/expression/cell_map.hpp"

namespace phenoproof::stable {

/// Groups by landmarks: the root of each group's share of cells around each landmark, after a walk over the
/// links has smoothed it.
FloatMatrix abundances(const CellMap& map, const Places& places, const std::vector<Indices>& groups);

/// Each cell's region: the commonest among its landmarks'.
Indices regions_of_cells(const Indices& of_landmarks, const Places& places);

}  // namespace phenoproof::stable
