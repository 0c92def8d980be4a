#pragma once

#include "harness/numerics/ranks.hpp"
#include "harness/study/method.hpp"

namespace phenoproof {

// For methods that read a few named genes in each cell.

/// The view that is the cohort's own matrix, log-normalised.
inline const std::string kPlainView = "plain";

/// The view that is made from counts if the cohort does not give it.
inline const std::string kImputedView = "imputed";

/// What such a method needs, to read these views.
InputNeeds needs_of_views(const Names& views);

/// Those of the genes that every one of the views has.
Names genes_in_views(const MethodInput& input, const Names& views, const Names& genes);

/// By gene, then cell. A gene that the view lacks is all zeros.
std::vector<Numbers> gene_levels(const MethodInput& input, const std::string& view, const Names& genes);

/// By column, then sample. Bulk logs become log2 and features stay as they are, both to the digit that their
/// file had; linear bulk values become log2(1 + x). Counts, and the means of cells, become log2(1 + per
/// million).
std::vector<Numbers> sample_levels(const MethodInput& input, const Indices& columns);
/// The columns that hold any of the genes of an option, ascending; or all of them for the word `all`.
Indices columns_of(const MethodInput& input, const Setting& genes);

/// With the coverage of a model's genes, and the status `kTooFewGenes` if over a tenth are lacking.
Prediction begin_prediction(const MethodInput& input, const Names& views, const Names& genes);

}  // namespace phenoproof
