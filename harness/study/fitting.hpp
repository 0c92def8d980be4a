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
  WholeMatrix whole = WholeMatrix::no;
  /// As the learner saw it.
  OutcomeType type;
  Model model;
  /// The cohort's codes of the samples and patients that it was fitted on.
  Indices samples = {};
  Indices patients = {};
  /// Those that the training cohort gave it.
  Names views = {};
};

/// A model's predictions for some cells of a cohort.
struct Scored {
  /// The cohort's rows, and its samples, that the prediction's vectors follow.
  Indices rows;
  Indices samples;
  /// That its labels and scores follow.
  Names classes;
  Prediction prediction;
  size_t model_genes = 0;
  size_t missing_genes = 0;
  /// Of the fit.
  std::map<std::string, double> figures;
  std::vector<GeneWeight> genes;
};

/// A split's headline metric, by output, after training on shuffled outcomes.
struct NullDraw {
  std::vector<double> values;
};

/// The cells as a method takes them: pooled, with their samples' profiles, or as they are.
Cells as_method_input(const Cells& cells, bool pooled, WholeMatrix whole, size_t min_cells);

/// The cells come from `as_method_input`. `outcomes` is by row of the cohort; cells without one are left out.
/// `source` has another method's labels of them, if this one learns from those.
Fitted fit_cells(const Method& method, const Setting& options, const Cells& offered,
                 const Preprocessing& preprocessing, const Outcomes& outcomes, const FitContext& context,
                 const Scored* source = nullptr);

struct ScoringOptions {
  /// Classes are given in its order, whichever order the learner had them in.
  OutcomeType type;
  bool other_cohort = false;
  ScaleBy scale_by = ScaleBy::training;
};

/// `input` is `cells` from `as_method_input`.
Scored score_cells(const Method& method, const Fitted& fitted, const Cells& cells, const Cells& input,
                   const ScoringOptions& options);

/// The same rows of a cohort, which now has these features, by position among the cells, in place of its
/// genes.
Cells with_features(const Cells& cells, const FeatureTable& features);
/// Likewise with their samples' scores. An output that is nowhere defined, and a cell that lacks another, are
/// left out.
Cells with_scores_as_features(const Cells& cells, const Scored& scored, const Names& outputs);

/// The store's form of these results. It holds for one build only.
std::string encode(const Fitted& fitted);
std::string encode(const Scored& scored);
std::string encode(const NullDraw& draw);
void decode(const std::string& bytes, NullDraw& draw);
void decode(const std::string& bytes, Fitted& fitted);
void decode(const std::string& bytes, Scored& scored);

}  // namespace phenoproof
