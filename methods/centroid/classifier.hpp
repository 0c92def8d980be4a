#pragma once

#include "harness/core/text.hpp"
#include "harness/numerics/ranks.hpp"

// The nearest-centroid classifier of the R package cancerclass. `genes` is always by gene and then by sample,
// with no missing value, and is used as it is.

namespace phenoproof::centroid {

inline constexpr size_t kFewestGenes = 3;

/// Euclidean, after each profile is centred across its genes, scaled to unit length, both (cor) or neither.
enum class Distance { cor, center, angle, euclidean };

/// In the order of Distance.
inline const Names kDistanceNames{"cor", "center", "angle", "euclidean"};

inline bool is_centred(Distance distance) {
  return distance == Distance::cor || distance == Distance::center;
}
inline bool is_scaled(Distance distance) { return distance == Distance::cor || distance == Distance::angle; }

/// The positions of each class's samples.
struct Classes {
  Indices positive;
  Indices negative;
};

/// Throws an InputError if either has fewer than `fewest`.
Classes split_classes(const std::vector<bool>& positive, size_t fewest = 1);

/// Throws an InputError for fewer than kFewestGenes.
void require_enough_genes(size_t count);

struct Ranking {
  /// Each gene's, by Welch's test; NaN if it has none.
  Numbers p;
  /// By ascending p, with NaN last. Ties keep their order.
  Indices order;
};

Ranking rank_genes(const std::vector<Numbers>& genes, const std::vector<bool>& positive);

/// The class means of each gene.
struct Centroids {
  Numbers positive;
  Numbers negative;
};

Centroids fit_centroids(const std::vector<Numbers>& genes, const std::vector<bool>& positive);

/// For each sample, from its distances p and n to the positive and negative centroids, which are D apart. All
/// three are NaN if D is 0, or if the sample or a centroid has no length to be scaled.
struct Scores {
  /// (n - p) / D
  Numbers z;
  /// (p^2 - n^2) / D^2, which alone is low for the positive class.
  Numbers zeta;
  /// log2(n / p)
  Numbers ratio;
};

Scores score_samples(const Centroids& centroids, const std::vector<Numbers>& genes, Distance distance);

/// Each sample's scores from a fit to the others, which also choose the `top` genes of their own ranking. 0
/// keeps every gene. Each class needs two samples, or three to choose genes.
Scores leave_one_out_scores(const std::vector<Numbers>& genes, const std::vector<bool>& positive,
                            Distance distance, size_t top = 0);

/// One sample's value of each gene.
Numbers profile_of(const std::vector<Numbers>& genes, size_t sample);

}  // namespace phenoproof::centroid
