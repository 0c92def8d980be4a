#pragma once

#include "harness/numerics/float_matrix.hpp"
#include "methods/centroid/elimination.hpp"

// A lane is a sample and nothing but counts is summed across lanes, so every vector width gives the same
// bits.

namespace phenoproof::centroid {

template <class Item>
using AlignedVector = std::vector<Item, CacheLineAllocator<Item>>;

/// One class's samples, in rows that NaN pads to `width`, a multiple of kLaneGroup.
struct ClassValues {
  bool is_positive;
  size_t count;
  size_t width;
  /// A row for each gene.
  AlignedVector<double> values;
  Numbers centroid;
  /// A row for each list.
  AlignedVector<double> scores;
};

/// Fills row k of the scores with z from the genes of `list` but its kth, and the next row with z from them
/// all.
void score_shorter_lists(ClassValues& own, const Numbers& other_centroid, const Indices& list,
                         const EliminationOptions& options);

struct PairCount {
  /// Two for a pair whose positive sample scores higher, and one for a tie.
  uint64_t half_wins = 0;
  uint64_t pairs = 0;
  size_t unscored = 0;
};

struct BestList {
  size_t row;
  PairCount count;
  size_t tied;
};

/// Of `rows` rows of scores from `first`, the earliest with the highest AUC.
BestList best_list(const ClassValues& positives, const ClassValues& negatives, size_t first, size_t rows);

}  // namespace phenoproof::centroid
