#pragma once

#include "harness/numerics/ranks.hpp"
#include "harness/study/method.hpp"

namespace phenoproof {

// A weighted sum of log-normalised genes in each cell, for methods that read the whole matrix.

/// The model that sums these genes, each less its centre and times its weight.
Model gene_score_model(Names genes, Numbers centres, Numbers weights);

/// For a method whose work is to choose genes: the mean of their z-scores, each with the sign of its weight.
/// The genes go by symbol.
Model model_of_chosen_genes(const MethodInput& input, std::vector<GeneWeight> genes);

/// Cell scores and their samples' means. A gene that the cells lack counts as average, and lacking over half
/// is `kTooFewGenes`.
Prediction predict_gene_score(const Model& model, const MethodInput& input);

/// With the coverage of a model's genes, whose columns these are, and a note of those that are lacking.
Prediction with_coverage(const Names& genes, const Indices& columns, double least_coverage);

}  // namespace phenoproof
