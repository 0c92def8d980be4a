#pragma once

#include "harness/evaluation/split_result.hpp"

namespace phenoproof {

SampleRow sample_row(const SplitResult& split, const SampleResult& sample, const std::string& output,
                     double score);

/// Adds a split's samples and genes to the results, and its cells if it is of the first replicate.
void list_split(const SplitResult& split, Results& results);

/// Adds a split's ROC curves and confusion matrix, if its outcome has classes.
void list_calls(const SplitResult& split, Results& results);

/// Each sample's truth, once.
std::vector<OutcomeRow> list_outcomes(const std::vector<SplitResult>& splits);

/// Each column that `prepare` made, under the first level that has it.
std::vector<AnnotationRows> list_annotations(const std::vector<SplitResult>& splits);

std::vector<DetailRow> list_details(const Study& study, const Plan& plan);
std::vector<ContextRow> list_context(const Selection& selection);
/// Adds the embeddings, or their failures.
void list_embeddings(const Plan& plan, Results& results);

/// None unless a step made the cohort's features cell types' fractions.
std::vector<FractionRow> list_fractions(const Selection& selection);

}  // namespace phenoproof
