#pragma once

#include "harness/results/tables.hpp"
#include "harness/study/embedding.hpp"
#include "harness/study/pipeline.hpp"
#include "harness/study/recipes.hpp"
#include "harness/study/study_data.hpp"

namespace phenoproof {

/// The predictions that one run makes for one cohort and split.
struct PlannedSplit {
  RunKey key;
  const MethodSpec* method;
  /// The cells before any edit, and their true outcomes.
  const Selection* selection;
  /// Of the training cohort, which names the classes; or its own, if that is of another kind.
  OutcomeType type;
  /// One for each fold of a cross-validation, otherwise one.
  std::vector<Step<Scored>> parts;
  bool uses_seed = true;
  /// A sample may be in many of its parts.
  bool repeated = false;
};

struct PlannedEmbedding {
  const Selection* selection;
  Step<Embedding> embedding;
};

struct PlannedModel {
  const MethodSpec* method;
  Step<Fitted> fitted;
};

struct Plan {
  Graph graph;
  /// By method, level and replicate; a method's unperturbed runs come first.
  std::vector<PlannedSplit> splits;
  /// Each method's first unperturbed fit.
  std::vector<PlannedModel> models;
  /// The levels that do not apply to a method, with its training cohort.
  std::vector<RunKey> skipped;
  /// Of the unperturbed cohorts whose cells are labelled or described.
  std::vector<PlannedEmbedding> embeddings;
};

/// One run's splits. `key` gives all but their cohort and split.
std::vector<PlannedSplit> plan_splits(Pipeline& pipeline, const MethodSpec& method, StudyData& data,
                                      RunKey key);

/// The study and its data must outlive the plan.
Plan make_plan(const Study& study, StudyData& data);

}  // namespace phenoproof
