#pragma once

#include "harness/core/indices.hpp"
#include "harness/numerics/ranks.hpp"

namespace phenoproof {

/// Sets of a matrix's columns, each without repeats.
using GeneSets = std::vector<Indices>;

/// By set, then by cell or sample. An empty set scores NaN.
using SetScores = std::vector<Numbers>;

enum class Ties {
  /// Tied genes share their place, so the order of the genes cannot matter.
  shared,
  /// As in the GSVA package: the gene that comes first ranks higher.
  position
};

/// The genes that are in any set, so that each is ranked once.
struct SetMembers {
  explicit SetMembers(const GeneSets& given) {
    for (const Indices& set : given) append(genes, set);
    genes = distinct(genes);
    const Indices position = invert(genes, genes.empty() ? 0 : genes.back() + 1);
    for (const Indices& set : given) sets.push_back(pick(position, set));
  }

  Indices genes;
  /// As positions in `genes`.
  GeneSets sets;
};

}  // namespace phenoproof
