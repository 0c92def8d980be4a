#pragma once

#include <array>

#include "harness/numerics/forest.hpp"

namespace phenoproof {

/// The distinct rows of a training set, sorted once by each feature for all the trees.
struct TrainingPoints {
  TrainingPoints(const FloatMatrix& features, const std::vector<bool>& positive);

  /// Features by points.
  FloatMatrix values;
  /// For each feature, the points in ascending order.
  std::vector<Indices> orders;
  /// In those orders: 0 for a value that no other point has, and otherwise 2 plus its first position.
  std::vector<Indices> ties;
  /// For each row, twice its point, plus one if it is positive.
  Indices slots;
};

/// Grows one tree after another in the same memory.
class TreeGrower {
 public:
  TreeGrower(const TrainingPoints& points, size_t features_per_split);

  /// Draws the bootstrap sample, and then the features of each impure node in the tree's order.
  DecisionTree grow(Random random);

 private:
  /// Of rows in the bootstrap sample, repeats included.
  struct Tally {
    uint32_t rows;
    uint32_t positives;

    bool pure() const { return positives == 0 || positives == rows; }
  };
  struct Entry {
    uint32_t point;
    /// Neighbours with the same run have one value or one class, and the best cut never parts them (Fayyad
    /// and Irani).
    uint32_t run;
    Tally tally;
  };
  struct Boundary {
    Tally left;
    /// The position of the first entry that goes right.
    uint32_t middle;
  };
  /// A node's entries are at the same positions for every feature, in the copy that its parent is not in.
  struct Branch {
    uint32_t begin;
    uint32_t end;
    uint32_t copy;
    Tally tally;
    /// The node whose right child this is, or kAbsent.
    uint32_t right_of;
  };
  struct Cut {
    uint32_t feature = kAbsent;
    Boundary boundary = {};
    /// Rises with the fall in impurity, and is zero where there is no cut.
    uint64_t merit = 0;
  };

  Entry* entries(uint32_t copy, size_t feature) { return &entries_[copy][feature * goes_left_.size()]; }
  Branch draw_sample(Random& random);
  Cut best_cut(const Branch& branch, uint32_t feature);
  Cut choose_cut(const Branch& branch, Random& random);
  void divide(const Branch& branch, const Cut& cut);

  const TrainingPoints& points_;
  size_t features_per_split_;
  Indices features_;
  Indices draws_;
  std::array<std::vector<Entry>, 2> entries_;
  std::vector<Boundary> boundaries_;
  Indices goes_left_;
};

}  // namespace phenoproof
