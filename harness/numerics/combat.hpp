#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Removes each batch's shift and scale, shrunk across genes by parametric empirical Bayes (Johnson, Li and
/// Rabinovic), with the defaults of sva's ComBat. `values` is by gene and then sample, and must be finite.
///
/// A gene that is constant in a batch of several samples is left alone. If a batch has one sample, only
/// shifts are removed. Nothing changes without two batches, more samples than batches, and two genes to learn
/// from.
std::vector<Numbers> combat(const std::vector<Numbers>& values, const Indices& batches);

}  // namespace phenoproof
