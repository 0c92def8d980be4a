#pragma once

#include "harness/study/method.hpp"

namespace phenoproof {

/// A model with all that is needed to apply it to other cells.
struct Fitted {
  Preprocessing preprocessing;
  /// The metadata columns that it reads.
  Names columns;
  /// It reads pseudobulk.
  bool pooled = false;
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

/// A split's headline metric, by output, after training on shuffled outcomes.
struct NullDraw {
  std::vector<double> values;
};

/// `outcomes` is by row of the cohort; cells without one are left out. They come pooled if the method asks.
Fitted fit_cells(const Method& method, const Setting& options, const Cells& cells,
                 const Preprocessing& preprocessing, const Outcomes& outcomes, const FitContext& context);

struct ScoringOptions {
  /// Classes are given in its order, whichever order the learner had them in.
  OutcomeType type;
  bool other_cohort = false;
  ScaleBy scale_by = ScaleBy::training;
};

/// `input` is `cells`, pooled if the model reads pseudobulk.
Scored score_cells(const Method& method, const Fitted& fitted, const Cells& cells, const Cells& input,
                   const ScoringOptions& options);

/// The store's form of these results. It holds for one build only.
std::string encode(const Fitted& fitted);
std::string encode(const Scored& scored);
std::string encode(const NullDraw& draw);
void decode(const std::string& bytes, NullDraw& draw);
void decode(const std::string& bytes, Fitted& fitted);
void decode(const std::string& bytes, Scored& scored);

}  // namespace phenoproof
