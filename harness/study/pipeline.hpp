#pragma once

#include "harness/study/fitting.hpp"
#include "harness/study/graph.hpp"
#include "harness/study/study_data.hpp"

namespace phenoproof {

/// Expands one replicate of a recipe into steps.
class Pipeline {
 public:
  /// `replicate` is the stream that all of the replicate's others derive from.
  Pipeline(Graph& graph, Recipe recipe, const Selection& train, const Random& replicate);

  /// The fit on all training cells.
  Step<Fitted> fit_all();
  Step<Scored> score_training();
  /// Fits without a fold's patients, and scores them.
  Step<Scored> score_fold(const Folds& folds, uint32_t fold);
  Step<Scored> score_test(const Selection& test);

 private:
  Step<Cells> source(const Selection& selection);
  Step<Cells> split(Step<Cells> cells, const Folds& folds, uint32_t fold, bool inside);
  Step<Fitted> fit(Step<Cells> cells, std::optional<uint32_t> fold, double share_of_cells);
  Step<Scored> score(Step<Fitted> fitted, Step<Cells> cells, const Selection& selection, ScaleBy scale_by);
  Digest columns_digest(const Selection& selection) const;
  template <class Value>
  Step<Value> edited(Step<Value> step, const std::vector<Edit<Value>>& edits);

  Graph& graph_;
  Recipe recipe_;
  InputNeeds needs_;
  const Selection& train_;
  Random replicate_;
  Step<Cells> cells_;
  Step<Outcomes> outcomes_;
};

}  // namespace phenoproof
