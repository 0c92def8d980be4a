#pragma once

#include "harness/data/cohort.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

struct SignatureMatrix {
  Names genes;
  Names types;
  /// By type, then gene, on a linear scale.
  std::vector<Numbers> levels;
};

/// Each type's fraction of a mixture by CIBERSORT (Newman and others 2015), without quantile normalisation.
/// The mixture has the genes of `levels`, on a linear scale. The fractions sum to 1, or are all NaN if no
/// type gets a positive weight, the mixture is constant or a value is missing. Genes that are
/// measured with another bias than in `levels` bias the fractions.
Numbers deconvolve(const std::vector<Numbers>& levels, const Numbers& mixture);

/// The types' mean linear values of the genes that are among some type's top markers by fold change, in the
/// order of the matrix. `types` has a row for each of the cells, and those without a type are left out. A
/// type of under 3 cells has levels, but brings no markers.
SignatureMatrix derive_signature_matrix(const Cells& cells, const Column& types, size_t genes_per_type);

}  // namespace phenoproof
