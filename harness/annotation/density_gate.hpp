#pragma once

#include "harness/annotation/annotation.hpp"

namespace phenoproof {

/// The first trough of the density of a gene's log-normalised values, or NaN if there is none.
double first_trough(const Cells& cells, uint32_t column);

/// Gives `type` to the cells that are above each of the genes' thresholds.
Annotation gate(const Cells& cells, const Indices& columns, const std::vector<double>& thresholds,
                const std::string& type);

}  // namespace phenoproof
