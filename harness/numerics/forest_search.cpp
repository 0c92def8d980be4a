#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/numerics/forest.hpp"
#include "harness/numerics/tree_grower.hpp"
#include "harness/numerics/tree_scorer.hpp"

namespace phenoproof {
namespace {

// One forest serves every tree count, and no tree is kept.
Numbers held_out_accuracies(TreeGrower grower, const FloatMatrix& features, const std::vector<bool>& positive,
                            const Indices& tree_counts, const Random& random) {
  const Indices rows = neighbouring_order(features);
  TreeScorer scorer(features, rows);
  Numbers accuracies(tree_counts.size());
  size_t grown = 0;
  for (const uint32_t k : order_of(tree_counts)) {
    for (; grown < tree_counts[k]; ++grown) scorer.add(grower.grow(random.child(grown)));
    const Indices right = indices_where(
        rows.size(), [&](size_t i) { return (scorer.probability(i) > 0.5) == positive[rows[i]]; });
    accuracies[k] = static_cast<double>(right.size()) / static_cast<double>(rows.size());
  }
  return accuracies;
}

}  // namespace

std::vector<ForestTrial> search_forests(const FloatMatrix& features, const std::vector<bool>& positive,
                                        const Indices& folds, const Indices& features_per_split,
                                        const Indices& tree_counts, const Random& random) {
  const Indices used = distinct(folds);
  if (used.size() < 2) throw InputError("Tuning a forest needs cells in at least two folds.");
  if (std::ranges::contains(tree_counts, 0U)) throw InputError("A forest needs at least one tree.");
  std::vector<Numbers> accuracies(features_per_split.size() * used.size());
  parallel_for(accuracies.size(), [&](size_t job) {
    const uint32_t fold = used[job % used.size()];
    const Indices training = indices_where(folds.size(), [&](size_t i) { return folds[i] != fold; });
    const Indices held_out = indices_where(folds.size(), [&](size_t i) { return folds[i] == fold; });
    const TrainingPoints points(features.select_rows(training), pick(positive, training));
    accuracies[job] =
        held_out_accuracies(TreeGrower(points, features_per_split[job / used.size()]),
                            features.select_rows(held_out), pick(positive, held_out), tree_counts, random);
  });
  std::vector<ForestTrial> trials;
  for (size_t m = 0; m < features_per_split.size(); ++m) {
    for (size_t k = 0; k < tree_counts.size(); ++k) {
      Numbers by_fold;
      for (size_t fold = 0; fold < used.size(); ++fold)
        by_fold.push_back(accuracies[m * used.size() + fold][k]);
      trials.push_back(
          {{.trees = tree_counts[k], .features_per_split = features_per_split[m]}, mean(by_fold)});
    }
  }
  return trials;
}

Indices stratified_folds(const std::vector<bool>& positive, size_t count) {
  if (count == 0) throw InputError("Cross-validation needs at least one fold.");
  Indices folds(positive.size());
  // The places are dealt round the folds, to the first row's class first. A class then fills its own in
  // order.
  size_t dealt = 0;
  for (const bool first_class : {true, false}) {
    const Indices rows =
        indices_where(positive.size(), [&](size_t i) { return (positive[i] == positive[0]) == first_class; });
    Indices places(rows.size());
    for (uint32_t& place : places) place = static_cast<uint32_t>(dealt++ % count);
    std::ranges::sort(places);
    for (size_t k = 0; k < rows.size(); ++k) folds[rows[k]] = places[k];
  }
  return folds;
}

}  // namespace phenoproof
