#pragma once

#include "harness/core/random.hpp"
#include "harness/numerics/float_matrix.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

struct ForestOptions {
  size_t trees = 100;
  /// A node draws this many features, or all if there are fewer, and more while those drawn are constant.
  size_t features_per_split;
};

struct TreeNode {
  /// kAbsent at a leaf.
  uint32_t feature = kAbsent;
  /// The left child is the next node.
  uint32_t right = 0;
  /// The largest value that goes left, or a leaf's positive share.
  double value = 0;

  bool operator==(const TreeNode&) const = default;
};

/// Depth first, from the left.
using DecisionTree = std::vector<TreeNode>;

struct Forest {
  std::vector<DecisionTree> trees;
};

/// Breiman's forest for two classes, with scikit-learn's defaults: each tree is grown by Gini impurity on a
/// bootstrap sample until its leaves are pure or cannot be split. Tree t draws from `random.child(t)`, so a
/// smaller forest is the start of a larger one. The features must be finite.
Forest grow_forest(const FloatMatrix& features, const std::vector<bool>& positive,
                   const ForestOptions& options, const Random& random);

/// Each row's mean, over the trees, of its leaf's positive share.
Numbers forest_probabilities(const Forest& forest, const FloatMatrix& features);

/// The number of trees, then each node: a leaf as its share, and a split as -1 - feature and its cut.
Numbers flatten(const Forest& forest);
/// Throws InputError if the numbers are not a forest on so many features.
Forest unflatten_forest(const Numbers& numbers, size_t features);

struct ForestTrial {
  ForestOptions options;
  double accuracy;
};

/// Each setting's mean accuracy over the folds, by features per split and then tree count. `folds` holds each
/// row's, from 0. Every forest draws from `random`, and a probability of a half counts as negative.
std::vector<ForestTrial> search_forests(const FloatMatrix& features, const std::vector<bool>& positive,
                                        const Indices& folds, const Indices& features_per_split,
                                        const Indices& tree_counts, const Random& random);

/// Each row's fold, as scikit-learn's unshuffled StratifiedKFold gives it.
Indices stratified_folds(const std::vector<bool>& positive, size_t count);

}  // namespace phenoproof
