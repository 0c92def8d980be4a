#pragma once

#include "harness/study/method.hpp"
#include "harness/study/outcome_shuffler.hpp"

// What several methods have in common.

namespace phenoproof {

/// The options that the perturbations of these names override.
OptionSpec variable_genes_option();
OptionSpec class_weights_option();

/// A weight for each class from a class_weights option; none if there are no classes.
std::vector<double> class_weights(const Setting& option, const Outcomes& outcomes);

/// What other cohorts are likeliest to know the columns of a whole matrix by.
Names symbols_of(const MethodInput& input, const Indices& columns);
/// With its genes in the order of their names, so that the order in which they came cannot matter.
Matrix by_gene_name(const MethodInput& input);
/// Adds one output, with each sample's mean as its score.
void add_cell_scores(const std::vector<double>& scores, const MethodInput& input, Prediction& prediction);

/// For an outcome that does not vary within samples.
Outcomes sample_outcomes(const MethodInput& input, const Outcomes& by_cell);

/// Of a value for each sample.
OutcomeShuffler sample_shuffler(const MethodInput& input, std::vector<double> values);
/// Gives each gene a mean of 0 and a deviation of 1, or zeros if it is constant.
Scaling standardise_levels(std::vector<std::vector<double>>& levels);

/// The genes whose weight is further than `threshold` from zero, strongest first and ties by name.
std::vector<GeneWeight> strongest_genes(const Names& genes, const std::vector<double>& weights,
                                        double threshold);

/// Sample scores for a method that labels cells: each class's share of a sample's kept cells, or their mean
/// score. A sample with no kept cell gets an equal share, or `neutral_value` if there are no classes.
std::vector<std::vector<double>> score_samples_by_kept_cells(const Prediction& cells,
                                                             const MethodInput& input,
                                                             const OutcomeType& type, double neutral_value);

}  // namespace phenoproof
