#pragma once

#include "harness/data/cohort.hpp"

namespace phenoproof {

/// The dataset with its cells and genes sorted by name. A repeated cell name is an error. Genes that share a
/// name are all kept: the one with the highest total keeps it, and the others become NAME#2 and so on.
Cohort in_canonical_order(Dataset dataset, const std::string& source, Names& notes);

}  // namespace phenoproof
