#pragma once

#include "harness/core/random.hpp"
#include "harness/expression/gene_sets.hpp"

namespace phenoproof {

struct Enrichment {
  /// The set's genes in the list, or in its leading edge.
  Indices genes;
  /// Found over expected, or the normalised enrichment score.
  double effect = kMissing;
  double p = kMissing;
  /// By Benjamini and Hochberg, over the sets.
  double p_adjusted = kMissing;
};

/// The one-sided hypergeometric test of a list, without repeats, against each set. Both are among `measured`
/// genes.
std::vector<Enrichment> over_representation(const Indices& list, const GeneSets& sets, size_t measured);

/// Preranked GSEA with weight 1 (Subramanian et al.), given a statistic for every gene. Each set, which must
/// not be empty, is set against random ones of its size whose score has its sign.
std::vector<Enrichment> preranked_gsea(const Numbers& statistics, const GeneSets& sets, size_t permutations,
                                       const Random& random);

}  // namespace phenoproof
