#pragma once

#include "harness/annotation/annotation.hpp"

namespace phenoproof {

struct TypeMarkers {
  std::string type;
  Names positive;
  Names negative = {};
};

using MarkerTable = std::vector<TypeMarkers>;

/// This project's own markers of the main human immune types.
const MarkerTable& immune_markers();

struct TypeScores {
  /// Cells by types.
  FloatMatrix scores;
  /// Whether each cell has a positive marker of any type.
  std::vector<bool> marked;
  /// With its types, those that have a positive marker among the genes, and no codes.
  Annotation blank;
};

/// ScType's scores (Ianevski, Giri and Aittokallio): on standardised genes, weighted down for being markers
/// of many types, the positive markers' sum over the root of their number less the same of the negative ones.
TypeScores score_types(const Cells& cells, const MarkerTable& table);

/// Gives each cluster the type with the highest mean score. It is unknown if that is under a quarter, or if
/// none of its cells has a marker. `clusters` are numbered from 0.
Annotation annotate(const Cells& cells, const MarkerTable& table, const Indices& clusters);

}  // namespace phenoproof
