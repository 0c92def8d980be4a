#pragma once

#include "harness/study/fitting.hpp"
#include "harness/study/graph.hpp"
#include "harness/study/perturbation.hpp"
#include "harness/study/splits.hpp"

namespace phenoproof {

/// Expands one replicate of a recipe into steps.
class Pipeline {
 public:
  /// What goes to the store.
  enum class Keep { results, nothing };

  /// `replicate` is the stream that all of the replicate's others derive from. The folds must outlive the
  /// graph.
  Pipeline(Graph& graph, Recipe recipe, const Selection& train, const Folds& folds, const Random& replicate,
           Keep keep);

  const Recipe& recipe() const { return recipe_; }
  const Selection& train() const { return train_; }
  const Folds& folds() const { return folds_; }

  /// The fit without a fold's patients or, with no fold, the final one.
  Step<Fitted> fit(std::optional<uint32_t> fold = {});
  Step<Scored> score_training();
  Step<Scored> score_fold(uint32_t fold);
  Step<Scored> score_other(const Selection& other, ScaleBy scale_by, std::optional<uint32_t> fold = {});

 private:
  /// Some cells, and the method's input for them: the same step, or that of `as_method_input`.
  struct Input {
    Step<Cells> cells;
    Step<Cells> rows;
  };

  Step<Cells> source(const Selection& selection);
  Input as_input(Step<Cells> cells, const Selection& selection);
  Input split(const Input& input, uint32_t fold, bool inside);
  Input training_without(std::optional<uint32_t> fold);
  /// The labels that the recipe's source gives to the cells that it was trained on; empty if there is no
  /// source.
  Step<Scored> source_labels(std::optional<uint32_t> fold);
  Step<Scored> score(std::optional<uint32_t> fold, const Input& input, const Selection& selection,
                     ScaleBy scale_by);
  Estimate estimate(std::optional<uint32_t> fold) const;
  Digest columns_digest(const Selection& selection) const;
  template <class Value>
  Step<Value> edited(Step<Value> step, const std::vector<Edit<Value>>& edits);

  Graph& graph_;
  Recipe recipe_;
  const Selection& train_;
  const Folds& folds_;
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
