#pragma once

#include "harness/study/fitting.hpp"
#include "harness/study/graph.hpp"
#include "harness/study/method_genes.hpp"
#include "harness/study/perturbation.hpp"
#include "harness/study/selection.hpp"
#include "harness/study/splits.hpp"

namespace phenoproof {

/// Expands one replicate of a recipe, and of the recipes that it takes from, into steps.
class Pipeline {
 public:
  /// What goes to the store.
  enum class Keep { results, nothing };

  /// `replicate` is the stream that all of the replicate's others derive from. The folds and the recipes'
  /// selections must outlive the graph.
  Pipeline(Graph& graph, Recipe recipe, const Folds& folds, const Random& replicate, Keep keep);

  const Recipe& recipe() const { return recipe_; }
  const Selection& train() const { return *recipe_.train; }
  const Folds& folds() const { return folds_; }
  /// The same, trained on other cells.
  Pipeline trained_on(const Selection& cells) const;

  /// The final fit.
  Step<Fitted> fit() { return fit(held_out({})); }
  Step<Scored> score_training();
  Step<Scored> score_fold(uint32_t fold);
  /// By the fit without a fold's patients or, with no fold, the final one.
  Step<Scored> score_other(const Selection& other, ScaleBy scale_by, std::optional<uint32_t> fold = {});

 private:
  /// Whom a fit must not see. They go by name, so that a source loses them too, in whichever cohort it has
  /// them.
  struct HeldOut {
    uint32_t fold = kAbsent;
    /// Patients or cells, sorted.
    Names names = {};
    bool by_cell = false;
  };

  /// Some cells, and the method's input for them: the same step, or that of `as_method_input`.
  struct Input {
    Step<Cells> cells;
    Step<Cells> rows;
  };

  HeldOut held_out(std::optional<uint32_t> fold) const;
  /// The training cohort's codes of those that it has.
  Indices codes_of(const HeldOut& held) const;
  /// After the cohort's edits, and with a source's scores as features if it takes those.
  Step<Cells> cells_of(const Selection& selection, const HeldOut& held);
  Input as_input(Step<Cells> cells, const Selection& selection);
  Input split(const Input& input, const HeldOut& held, bool inside);
  Input training_without(const HeldOut& held);
  Step<Scored> labels_handed(const HeldOut& held);
  Step<HandedGenes> genes_handed(const HeldOut& held);
  Step<Fitted> fit(const HeldOut& held);
  Step<Scored> score(const HeldOut& held, const Input& input, const Selection& selection, ScaleBy scale_by);
  Estimate estimate(const HeldOut& held) const;
  Digest columns_digest(const Selection& selection) const;
  Pipeline& source(const std::string& name);
  template <class Value>
  Step<Value> edited(Step<Value> step, const std::vector<Edit<Value>>& edits);

  Graph& graph_;
  Recipe recipe_;
  const Folds& folds_;
  Random replicate_;
  bool stored_;
  InputNeeds needs_;
  /// Shared, because a permutation test makes thousands of steps that hold them.
  std::shared_ptr<const Setting> options_;
  Digest method_identity_;
  /// Of its random gene lists, which are the same in every fold.
  Random gene_stream_{Digest{}};
  Names gene_sources_;
  std::vector<Pipeline> sources_;
  /// Hashing a cohort's rows again for every fold would cost more than many a fit.
  std::map<const Selection*, Step<Cells>> edited_cells_;
  Step<TrainingOutcomes> outcomes_;
};

}  // namespace phenoproof
