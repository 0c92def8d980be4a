#pragma once

#include <span>

#include "harness/data/cohort.hpp"
#include "harness/numerics/float_matrix.hpp"

namespace phenoproof {

inline const std::string kUnknownType = "Unknown";

/// Each cell's type.
struct Annotation {
  Names types;
  /// Positions in `types`; kAbsent is unknown.
  Indices codes;
  /// How many of the annotator's genes the cells have, and of how many.
  size_t genes_found = 0;
  size_t genes_listed = 0;
  /// The types that cannot be given, since the cells have none of their markers.
  Names lost_types = {};

  void count_genes(const Indices& columns);
  Column as_column() const;
};

/// The position of the one highest score, or kAbsent if it is tied: the order of the types never decides.
uint32_t sole_best(std::span<const float> scores);

/// Gives each cell the commonest type of its cluster. In a tie, the cells keep their own.
void vote_within(const Indices& clusters, Annotation& annotation);

}  // namespace phenoproof
