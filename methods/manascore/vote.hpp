#pragma once

#include "harness/numerics/forest.hpp"
#include "harness/numerics/regression.hpp"
#include "harness/study/method.hpp"

namespace phenoproof {

struct VoteOptions {
  bool logistic = true;
  bool forest = true;
  /// Each patient's cells train their own learners. Otherwise all the cells train each.
  bool per_patient = false;
  /// Nothing, to choose them for each patient by the published grid.
  std::optional<ForestOptions> forest_options = {};
};

/// The mean of the logistic models' probability and the forests'.
struct Vote {
  std::vector<LinearFit> logistics;
  std::vector<Forest> forests;

  bool empty() const { return logistics.empty() && forests.empty(); }
};

/// `levels` is by gene, then cell. A patient who lacks a class has no learners or search of their own.
Vote fit_vote(const std::vector<Numbers>& levels, const std::vector<bool>& positive, const Indices& patients,
              const VoteOptions& options, const Random& random);

Numbers vote_scores(const Vote& vote, const std::vector<Numbers>& levels);

/// As the model's arrays whose names begin with `name`, and back. Reading throws if they do not fit the
/// genes.
void store_vote(const Vote& vote, const std::string& name, Model& model);
Vote stored_vote(const Model& model, const std::string& name, size_t genes);

}  // namespace phenoproof
