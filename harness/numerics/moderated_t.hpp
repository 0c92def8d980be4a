#pragma once

#include "harness/numerics/ranks.hpp"

namespace phenoproof {

struct ModeratedT {
  double effect = kMissing;
  double t = kMissing;
  double p = kMissing;
};

/// Each gene's slope on the predictor, tested as limma's `lmFit` and `eBayes` do by default (Smyth 2004).
/// `blocks` gives each sample's fixed effect, such as its patient; none means one intercept.
///
/// Unlike in limma, a gene that is constant within every block has no part in the prior; its t is 0. A gene
/// with a missing value gets NaN, as all do if the predictor is constant within every block. With no residual
/// degrees of freedom there are only effects.
std::vector<ModeratedT> moderated_t(const std::vector<Numbers>& genes, const Numbers& predictor,
                                    const Indices& blocks = {});

}  // namespace phenoproof
