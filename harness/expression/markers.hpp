#pragma once

#include "harness/data/cohort.hpp"

namespace phenoproof {

/// The three tools define it differently, which can change a top five.
enum class FoldChange {
  /// log2(mean + 1) of the linear values, in the group less outside it.
  seurat4,
  /// The same with log2((sum + 1) / cells).
  seurat5,
  /// The log2 ratio of expm1 of the mean logs.
  scanpy
};

/// In the order of FoldChange.
inline const Names kFoldChangeNames{"seurat4", "seurat5", "scanpy"};

struct MarkerOptions {
  /// A gene is tested if it is detected in this share of the group or of the other cells...
  double min_share = 0.25;
  /// ...and its log2 fold change is at least this.
  double min_fold_change = 0.25;
  /// Otherwise genes that are lower in the group by as much are tested too.
  bool positive_only = true;
  FoldChange formula = FoldChange::seurat4;
  /// Of the adjusted p. It leaves out no tested gene: that is up to the caller.
  double max_p = 1;

  bool is_significant(double p_adjusted) const { return p_adjusted < max_p || max_p == 1; }
};

struct Marker {
  uint32_t gene;
  double fold_change;
  double share_in;
  double share_out;
  /// Of the rank-sum test, as a normal deviate with continuity correction; positive if the group is higher.
  double z = 0;
  double p = 1;
  /// By Bonferroni, over all the matrix's genes.
  double p_adjusted = 1;
};

/// The most that find_markers takes for a matrix of so many stored values.
double marker_bytes(double stored);

/// For each group of at least 3 cells, its tested genes against all the other cells, by descending fold
/// change and then by name. `groups` gives each cell's, from 0.
std::vector<std::vector<Marker>> find_markers(const Matrix& matrix, Scale scale, const Names& genes,
                                              const Indices& groups, size_t group_count,
                                              const MarkerOptions& options);

}  // namespace phenoproof
