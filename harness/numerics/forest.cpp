#include "harness/numerics/forest.hpp"

#include <cmath>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/numerics/tree_grower.hpp"
#include "harness/numerics/tree_scorer.hpp"

namespace phenoproof {
namespace {

constexpr size_t kTreesPerJob = 10;
// Their features and sums stay in the second-level cache while every tree passes.
constexpr size_t kScoredRowsPerJob = 16384;

// Moves `at` past the tree. Empty if the numbers do not hold one.
DecisionTree read_tree(const Numbers& numbers, size_t& at, size_t features) {
  DecisionTree tree;
  Indices lacking_right;
  while (at < numbers.size()) {
    const double head = numbers[at++];
    if (head >= 0 && head <= 1) {
      tree.push_back({.value = head});
      if (lacking_right.empty()) return tree;
      tree[lacking_right.back()].right = static_cast<uint32_t>(tree.size());
      lacking_right.pop_back();
      continue;
    }
    const bool is_feature = head < 0 && -head <= static_cast<double>(features) && head == std::floor(head);
    if (!is_feature || at == numbers.size() || !(std::abs(numbers[at]) <= std::numeric_limits<float>::max()))
      break;
    lacking_right.push_back(static_cast<uint32_t>(tree.size()));
    tree.push_back({.feature = static_cast<uint32_t>(-1 - head), .value = numbers[at++]});
  }
  return {};
}

}  // namespace

Forest grow_forest(const FloatMatrix& features, const std::vector<bool>& positive,
                   const ForestOptions& options, const Random& random) {
  if (options.trees == 0) throw InputError("A forest needs at least one tree.");
  const TrainingPoints points(features, positive);
  Forest forest{std::vector<DecisionTree>(options.trees)};
  parallel_blocks(options.trees, kTreesPerJob, [&](const Block& block) {
    TreeGrower grower(points, options.features_per_split);
    for (size_t t = block.begin; t < block.end; ++t) forest.trees[t] = grower.grow(random.child(t));
  });
  return forest;
}

Numbers forest_probabilities(const Forest& forest, const FloatMatrix& features) {
  const Indices order = neighbouring_order(features);
  Numbers probabilities(features.rows());
  parallel_blocks(order.size(), kScoredRowsPerJob, [&](const Block& block) {
    const Indices rows = pick(order, block.indices());
    TreeScorer scorer(features, rows);
    for (const DecisionTree& tree : forest.trees) scorer.add(tree);
    for (size_t i = 0; i < rows.size(); ++i) probabilities[rows[i]] = scorer.probability(i);
  });
  return probabilities;
}

Numbers flatten(const Forest& forest) {
  Numbers numbers{static_cast<double>(forest.trees.size())};
  for (const DecisionTree& tree : forest.trees) {
    for (const TreeNode& node : tree) {
      if (node.feature != kAbsent) numbers.push_back(-1.0 - node.feature);
      numbers.push_back(node.value);
    }
  }
  return numbers;
}

Forest unflatten_forest(const Numbers& numbers, size_t features) {
  Forest forest;
  for (size_t at = 1; at < numbers.size();) {
    forest.trees.push_back(read_tree(numbers, at, features));
    if (forest.trees.back().empty())
      throw InputError("The model's forest is damaged in tree {}. Fit the model again.", forest.trees.size());
  }
  if (forest.trees.empty() || numbers[0] != static_cast<double>(forest.trees.size()))
    throw InputError("The model's forest is damaged: its count of trees is wrong. Fit the model again.");
  return forest;
}

}  // namespace phenoproof
