#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// The permutation p of the energy statistic for two groups of equal size: the share of all ways to halve the
/// items that part them at least as far. `distances` is square, with the first group first. Beyond 8 items a
/// group, 9,999 fixed random halvings stand in for all.
double energy_test_p(const std::vector<Numbers>& distances);

/// The least p that it can give.
double smallest_energy_p(size_t group_size);

}  // namespace phenoproof
