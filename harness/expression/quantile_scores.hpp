#pragma once

#include "harness/data/matrix.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Some columns, by column and then row, after the rows are quantile normalised and each is standardised over
/// all its columns. Tied values take the quantile of their middle rank, as in limma. A constant row gives
/// zeros. Each row is read twice, and none is kept.
std::vector<Numbers> quantile_scores(const Profiles& rows, const Indices& columns);

}  // namespace phenoproof
