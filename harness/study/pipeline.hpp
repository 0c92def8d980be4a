#pragma once

#include "harness/study/fitting.hpp"
#include "harness/study/graph.hpp"
#include "harness/study/study_data.hpp"

namespace phenoproof {

/// Expands one replicate of a recipe into steps.
class Pipeline {
 public:
  /// What goes to the store.
  enum class Keep { results, nothing };

  /// `replicate` is the stream that all of the replicate's others derive from.
  Pipeline(Graph& graph, Recipe recipe, const Selection& train, const Random& replicate, Keep keep);

  const Recipe& recipe() const { return recipe_; }
  const Selection& train() const { return train_; }

  /// The fit on all training cells.
  Step<Fitted> fit_all();
  /// The fit without a fold's patients.
  Step<Fitted> fit_fold(const Folds& folds, uint32_t fold);

  Step<Scored> score_training();
  Step<Scored> score_fold(const Folds& folds, uint32_t fold);
  Step<Scored> score_other(Step<Fitted> fitted, const Selection& other, ScaleBy scale_by);

 private:
  /// Some cells, and the method's input for them: the same step, or that of `as_method_input`.
  struct Input {
    Step<Cells> cells;
    Step<Cells> rows;
  };

  Step<Cells> source(const Selection& selection);
  Input as_input(Step<Cells> cells, const Selection& selection);
  Step<Cells> split(Step<Cells> cells, const Folds& folds, uint32_t fold, bool inside);
  /// Without a fold, on all training cells.
  Step<Fitted> fit(const Folds& folds, std::optional<uint32_t> fold);
  Input training_without(const Folds& folds, std::optional<uint32_t> fold);
  /// The labels that the recipe's source gives to the cells that it was trained on; empty if there is no
  /// source.
  Step<Scored> source_labels(const Folds& folds, std::optional<uint32_t> fold);
  Step<Scored> score(Step<Fitted> fitted, const Input& input, const Selection& selection, ScaleBy scale_by);
  Digest columns_digest(const Selection& selection) const;
  template <class Value>
  Step<Value> edited(Step<Value> step, const std::vector<Edit<Value>>& edits);

  Graph& graph_;
  Recipe recipe_;
  const Selection& train_;
  Random replicate_;
  bool stored_;
  InputNeeds needs_;
  /// Shared, because a permutation test makes thousands of steps that hold them.
  std::shared_ptr<const Setting> options_;

  Digest method_identity_;
  /// The training cohort as it is scored when held out, and as it is trained on.
  Input whole_;
  Input training_;
  Step<TrainingOutcomes> outcomes_;
};

}  // namespace phenoproof
