#pragma once

#include "harness/annotation/annotation.hpp"

namespace phenoproof {

struct TypeMarkers {
  std::string type;
  Names positive;
  Names negative = {};
};

using MarkerTable = std::vector<TypeMarkers>;

/// This project's own markers of the main human immune types, for MarkerScore::level.
const MarkerTable& immune_markers();

enum class MarkerScore {
  /// The mean log level of the positive markers less that of the negative ones. It does not depend on other
  /// cells.
  level,
  /// ScType's (Ianevski, Giri and Aittokallio): on standardised genes, weighted down for being markers of
  /// many types, the positive markers' sum over the root of their number less the same of the negative ones.
  sctype
};

/// Gives each cluster the type with the highest mean score. It is unknown if that is under a quarter, or if
/// none of its cells has a marker. `clusters` are numbered from 0.
Annotation annotate(const Cells& cells, const MarkerTable& table, MarkerScore score, const Indices& clusters);

}  // namespace phenoproof
