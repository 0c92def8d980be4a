#pragma once

#include "methods/centroid/classifier.hpp"

namespace phenoproof::centroid {

struct EliminationOptions {
  Distance distance = Distance::cor;
  /// Otherwise lists are judged by resubstitution.
  bool leave_one_out = false;
  /// The size of the last list. It is never under kFewestGenes.
  size_t stop_at = kFewestGenes;
};

struct EliminationStep {
  /// The gene's position in the input, or kAbsent for the whole list.
  uint32_t dropped;
  /// Of z with the genes that are left, over the samples that have a score. NaN if a class has none.
  double auc;
  /// How many genes' removal gave this AUC; 0 for the whole list.
  size_t tied;
  /// Samples without a score.
  size_t unscored;
};

/// The whole list, and then a step for each gene that is dropped: the one whose removal leaves the highest
/// AUC, by exact pair counts, and the earliest of those that tie. It runs on one thread, at a cost that
/// follows the squared genes times the pairs of samples. Samples that are equal in a list's genes tie by
/// resubstitution; those that are equal only once centred or scaled may be parted by rounding.
std::vector<EliminationStep> eliminate_genes(const std::vector<Numbers>& genes,
                                             const std::vector<bool>& positive,
                                             const EliminationOptions& options = {});

/// The positions of the `size` genes that a path over `gene_count` leaves, or of those at its end, ascending.
Indices genes_left(const std::vector<EliminationStep>& path, size_t gene_count, size_t size);

}  // namespace phenoproof::centroid
