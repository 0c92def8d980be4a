#include "harness/numerics/tree_grower.hpp"

#include <bit>
#include <cmath>
#include <span>

#include "harness/core/error.hpp"

namespace phenoproof {
namespace {

// Rounded down, so that every float falls on the same side as it would of the exact midpoint.
float midway_between(float low, float high) {
  const double exact = (static_cast<double>(low) + high) / 2;
  const auto rounded = static_cast<float>(exact);
  const int32_t step_down = std::signbit(rounded) ? 1 : -1;
  return std::bit_cast<float>(std::bit_cast<int32_t>(rounded) +
                              step_down * static_cast<int32_t>(rounded > exact));
}

Indices ties_along(const Indices& order, const float* values) {
  Indices ties(order.size());
  for (uint32_t k = 1, first = 0; k < order.size(); ++k) {
    if (values[order[k]] == values[order[first]]) {
      ties[k] = ties[first] = 2 + first;
    } else {
      first = k;
    }
  }
  return ties;
}

}  // namespace

TrainingPoints::TrainingPoints(const FloatMatrix& features, const std::vector<bool>& positive)
    : slots(features.rows()) {
  if (features.rows() == 0) throw InputError("A forest needs at least one cell to learn from.");
  const auto row = [&](uint32_t i) { return std::span(features.row(i), features.columns()); };
  Indices rows = all_indices(features.rows());
  for (const uint32_t i : rows) {
    if (!std::ranges::all_of(row(i), [](float value) { return std::isfinite(value); }))
      throw InputError("A forest cannot learn from a missing or infinite value.");
  }
  std::ranges::stable_sort(rows, std::ranges::lexicographical_compare, row);
  Indices kept;
  for (const uint32_t i : rows) {
    if (kept.empty() || !std::ranges::equal(row(i), row(kept.back()))) kept.push_back(i);
    slots[i] = static_cast<uint32_t>(2 * (kept.size() - 1)) + (positive[i] ? 1 : 0);
  }
  values = features.select_rows(kept).transposed();
  for (size_t j = 0; j < values.rows(); ++j) {
    orders.push_back(order_by(kept.size(), [&](uint32_t point) { return values.row(j)[point]; }));
    ties.push_back(ties_along(orders[j], values.row(j)));
  }
}

TreeGrower::TreeGrower(const TrainingPoints& points, size_t features_per_split)
    : points_(points),
      features_per_split_(features_per_split),
      boundaries_(points.values.columns()),
      goes_left_(points.values.columns()) {
  for (std::vector<Entry>& copy : entries_) copy.resize(points.values.rows() * points.values.columns());
}

TreeGrower::Branch TreeGrower::draw_sample(Random& random) {
  const auto rows = static_cast<uint32_t>(points_.slots.size());
  Branch root{.tally = {.rows = rows}, .right_of = kAbsent};
  draws_.assign(2 * goes_left_.size(), 0);
  for (uint32_t draw = 0; draw < rows; ++draw) {
    const uint32_t slot = points_.slots[random.below(rows)];
    ++draws_[slot];
    root.tally.positives += slot % 2;
  }
  for (size_t j = 0; j < points_.orders.size(); ++j) {
    Entry* const sorted = entries(0, j);
    const Indices& order = points_.orders[j];
    const uint32_t* const ties = points_.ties[j].data();
    uint32_t drawn = 0;
    for (uint32_t k = 0; k < order.size(); ++k) {
      const uint32_t negatives = draws_[size_t{2} * order[k]];
      const uint32_t positives = draws_[size_t{2} * order[k] + 1];
      const uint32_t by_class = std::min(negatives, positives) > 0 ? 2 + k : std::min(positives, 1U);
      sorted[drawn] = {order[k], ties[k] > 0 ? ties[k] : by_class, {negatives + positives, positives}};
      drawn += std::min(negatives + positives, 1U);
    }
    root.end = drawn;
  }
  return root;
}

// With l of n rows and p of P positives on the left, impurity falls in proportion to (pn - Pl)^2 / (l (n -
// l)).
TreeGrower::Cut TreeGrower::best_cut(const Branch& branch, uint32_t feature) {
  const Entry* const sorted = entries(branch.copy, feature);
  Boundary* const boundaries = boundaries_.data();
  size_t count = 0;
  // One addition serves both halves of a tally.
  uint64_t passed = 0;
  for (size_t i = branch.begin + 1, end = branch.end; i < end; ++i) {
    passed += std::bit_cast<uint64_t>(sorted[i - 1].tally);
    const bool parted = sorted[i - 1].run != sorted[i].run;
    boundaries[count] = {std::bit_cast<Tally>(passed), static_cast<uint32_t>(i)};
    count += parted ? 1 : 0;
  }
  const int64_t rows = branch.tally.rows;
  const int64_t positives = branch.tally.positives;
  uint64_t best = 0;
  size_t chosen = 0;
  for (size_t k = 0; k < count; ++k) {
    const Tally left = boundaries[k].left;
    const auto excess = static_cast<double>(left.positives * rows - positives * left.rows);
    // A positive double's bits keep its order, and integers can be chosen between without a branch.
    const uint64_t merit =
        std::bit_cast<uint64_t>(excess * excess / static_cast<double>(left.rows * (rows - left.rows))) + 1;
    chosen = std::max(chosen, k & -static_cast<size_t>(merit > best));
    best = std::max(best, merit);
  }
  return {feature, boundaries[chosen], best};
}

TreeGrower::Cut TreeGrower::choose_cut(const Branch& branch, Random& random) {
  Cut best;
  for (size_t k = 0; k < features_.size() && (k < features_per_split_ || best.merit == 0); ++k) {
    std::swap(features_[k], features_[k + random.below(features_.size() - k)]);
    const Cut cut = best_cut(branch, features_[k]);
    if (cut.merit > best.merit) best = cut;
  }
  return best;
}

void TreeGrower::divide(const Branch& branch, const Cut& cut) {
  const size_t begin = branch.begin;
  const size_t middle = cut.boundary.middle;
  const size_t end = branch.end;
  uint32_t* const goes_left = goes_left_.data();
  const Entry* const chosen = entries(branch.copy, cut.feature);
  Entry* const copied = entries(1 - branch.copy, cut.feature);
  for (size_t i = begin; i < end; ++i) {
    copied[i] = chosen[i];
    goes_left[chosen[i].point] = i < middle ? 1 : 0;
  }
  for (size_t j = 0; j < features_.size(); ++j) {
    if (j == cut.feature) continue;
    Entry* left = entries(1 - branch.copy, j) + begin;
    Entry* right = entries(1 - branch.copy, j) + middle;
    for (const Entry& entry : std::span(entries(branch.copy, j) + begin, end - begin)) {
      const size_t is_left = goes_left[entry.point];
      *(is_left != 0 ? left : right) = entry;
      left += is_left;
      right += 1 - is_left;
    }
  }
}

DecisionTree TreeGrower::grow(Random random) {
  features_ = all_indices(points_.orders.size());
  DecisionTree tree;
  std::vector<Branch> waiting{draw_sample(random)};
  while (!waiting.empty()) {
    const Branch branch = waiting.back();
    waiting.pop_back();
    const auto node = static_cast<uint32_t>(tree.size());
    if (branch.right_of != kAbsent) tree[branch.right_of].right = node;
    const Cut cut = branch.tally.pure() ? Cut{} : choose_cut(branch, random);
    if (cut.merit == 0) {
      tree.push_back({.value = static_cast<double>(branch.tally.positives) / branch.tally.rows});
      continue;
    }
    const Entry* const sorted = entries(branch.copy, cut.feature);
    const float* const values = points_.values.row(cut.feature);
    const auto [left, middle] = cut.boundary;
    tree.push_back({.feature = cut.feature,
                    .value = midway_between(values[sorted[middle - 1].point], values[sorted[middle].point])});
    const Tally right{branch.tally.rows - left.rows, branch.tally.positives - left.positives};
    if (!left.pure() || !right.pure()) divide(branch, cut);
    waiting.push_back({middle, branch.end, 1 - branch.copy, right, node});
    waiting.push_back({branch.begin, middle, 1 - branch.copy, left, kAbsent});
  }
  tree.shrink_to_fit();
  return tree;
}

}  // namespace phenoproof
