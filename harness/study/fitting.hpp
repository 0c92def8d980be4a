#pragma once

#include "harness/study/method.hpp"

namespace phenoproof {

/// A model with all that is needed to apply it to other cells.
struct Fitted {
  Preprocessing preprocessing;
  /// The metadata columns that it reads.
  Names columns;
  /// As the learner saw it.
  OutcomeType type;
  Model model;
  /// Why there is no model, or empty.
  std::string status;
};

/// A model's predictions for some cells of a cohort.
struct Scored {
  /// The cohort's rows, and its samples, that the prediction's vectors follow.
  Indices rows;
  Indices samples;
  Prediction prediction;
  size_t model_genes = 0;
  size_t missing_genes = 0;
  /// Of the fit.
  std::string status;
  std::map<std::string, double> figures;
  std::vector<GeneWeight> genes;
};

/// `outcomes` is by row of the cohort.
Fitted fit_cells(const Method& method, const Setting& options, const Cells& cells,
                 const Preprocessing& preprocessing, const Outcomes& outcomes, const FitContext& context);

Scored score_cells(const Method& method, const Fitted& fitted, const Cells& cells, ScaleBy scale_by);

/// The store's form of these results. It holds for one build only.
std::string encode(const Fitted& fitted);
std::string encode(const Scored& scored);
void decode(const std::string& bytes, Fitted& fitted);
void decode(const std::string& bytes, Scored& scored);

}  // namespace phenoproof
