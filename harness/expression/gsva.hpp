#pragma once

#include "harness/expression/gene_reference.hpp"
#include "harness/expression/gene_sets.hpp"

namespace phenoproof {

struct GsvaOptions {
  /// For counts; otherwise the kernel is Gaussian, with a quarter of the gene's deviation as its bandwidth.
  bool poisson = false;
  Ties ties = Ties::shared;
};

/// GSVA (Haenzelmann, Castelo and Guinney) as version 1.46 computes it: the highest plus the lowest point of
/// the walk. Each gene is set against the reference, which needs its points. Genes that are constant there
/// are left out.
SetScores gsva(const Profiles& profiles, const GeneSets& sets, const GeneReference& reference,
               const GsvaOptions& options);

}  // namespace phenoproof
