#include "harness/annotation/marker_table.hpp"

#include <cmath>

#include "harness/expression/gene_matching.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/numerics/matrix_product.hpp"

namespace phenoproof {
namespace {

constexpr float kLeastMeanScore = 0.25F;

// Those of the names that the cells have, as positions in `listed`.
Indices found_among(const Names& names, const Names& listed, const Indices& columns) {
  Indices found;
  for (const std::string& name : distinct(names)) {
    const auto position = static_cast<uint32_t>(std::ranges::lower_bound(listed, name) - listed.begin());
    if (columns[position] != kAbsent) found.push_back(position);
  }
  return found;
}

struct TypeScores {
  /// Cells by types.
  FloatMatrix scores;
  /// Whether each cell has a positive marker of any type.
  std::vector<bool> marked;
  /// With its types, those that have a positive marker among the genes, and no codes.
  Annotation blank;
};

// Genes by types. `sides` has each type's positive and negative markers, and `marks` counts the types that a
// gene is positive for.
FloatMatrix weigh_markers(const std::vector<std::array<Indices, 2>>& sides, const std::vector<double>& marks,
                          double types, MarkerScore score) {
  FloatMatrix weights(marks.size(), sides.size());
  const auto add = [&](size_t type, const Indices& genes, double sign) {
    const auto size = static_cast<double>(genes.size());
    for (const uint32_t gene : genes) {
      const double specificity = marks[gene] > 1 ? (types - marks[gene]) / (types - 1) : 1;
      weights.row(gene)[type] +=
          static_cast<float>(sign * (score == MarkerScore::level ? 1 / size : specificity / std::sqrt(size)));
    }
  };
  for (size_t type = 0; type < sides.size(); ++type) {
    add(type, sides[type][0], 1);
    add(type, sides[type][1], -1);
  }
  return weights;
}

TypeScores score_types(const Cells& cells, const MarkerTable& table, MarkerScore score) {
  Names listed;
  for (const TypeMarkers& markers : table) {
    append(listed, markers.positive);
    append(listed, markers.negative);
  }
  listed = distinct(listed);
  const Indices columns = match_genes({listed}, cells.gene_names());
  TypeScores result;
  result.blank.count_genes(columns);
  std::vector<double> marks(listed.size());
  std::vector<std::array<Indices, 2>> sides;
  for (const TypeMarkers& markers : table) {
    const Indices positive = found_among(markers.positive, listed, columns);
    for (const uint32_t gene : positive) ++marks[gene];
    (positive.empty() ? result.blank.lost_types : result.blank.types).push_back(markers.type);
    if (!positive.empty()) sides.push_back({positive, found_among(markers.negative, listed, columns)});
  }
  const FloatMatrix weights = weigh_markers(sides, marks, static_cast<double>(table.size()), score);
  const Matrix values = log_normalised(cells.matrix, cells.scale, columns);
  result.scores = multiply(cells.scale == Scale::scaled || score == MarkerScore::level
                               ? values
                               : standardised(values, learn_scaling(values)),
                           weights);
  SparseRow row;
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    values.read(cell, row);
    result.marked.push_back(std::ranges::any_of(row.columns, [&](uint32_t gene) { return marks[gene] > 0; }));
  }
  return result;
}

}  // namespace

const MarkerTable& immune_markers() {
  // CD4 itself is rarely detected, so T cells are CD8 ones where CD8A and CD8B reach a third of CD3's level.
  static const MarkerTable table{
      {"CD8 T", {"CD3D", "CD3E", "CD8A", "CD8B"}},
      {"CD4 T", {"CD3D", "CD3E"}, {"CD8A", "CD8B"}},
      {"NK", {"GNLY", "KLRD1", "KLRF1", "NCAM1", "NCR1", "NKG7"}, {"CD3D", "CD3G", "CD8B"}},
      {"B", {"BANK1", "CD19", "CD79A", "CD79B", "MS4A1"}},
      {"Plasma", {"DERL3", "JCHAIN", "MZB1", "SDC1", "TNFRSF17"}, {"LILRA4", "MS4A1"}},
      {"Monocyte", {"CD14", "CD68", "CSF1R", "FCN1", "LST1", "LYZ", "MS4A7", "S100A8"}},
      {"Macrophage", {"APOE", "C1QA", "C1QB", "C1QC", "CD163", "CD68", "MRC1"}, {"FCN1"}},
      {"Dendritic", {"CD1C", "CLEC10A", "CST3", "FCER1A"}, {"CD14", "FCGR3A"}},
      {"Plasmacytoid dendritic", {"CLEC4C", "IL3RA", "LILRA4", "SERPINF1", "TCF4"}},
      {"Neutrophil", {"CMTM2", "CSF3R", "CXCR2", "FCGR3B"}},
      {"Mast", {"CPA3", "KIT", "MS4A2", "TPSAB1", "TPSB2"}},
      {"Platelet", {"GNG11", "GP9", "PF4", "PPBP", "TUBB1"}},
      {"Erythroid", {"AHSP", "ALAS2", "CA1", "HBA1", "HBD"}}};
  return table;
}

Annotation annotate(const Cells& cells, const MarkerTable& table, MarkerScore score,
                    const Indices& clusters) {
  const TypeScores scored = score_types(cells, table, score);
  Annotation annotation = scored.blank;
  annotation.codes.assign(cells.size(), kAbsent);
  for (const Indices& members : group_positions(clusters, clusters.size())) {
    if (std::ranges::none_of(members, [&](uint32_t cell) { return scored.marked[cell]; })) continue;
    std::vector<double> sums(annotation.types.size());
    for (const uint32_t cell : members)
      std::transform(sums.begin(), sums.end(), scored.scores.row(cell), sums.begin(), std::plus());
    const uint32_t best = sole_best(std::vector<float>(sums.begin(), sums.end()));
    if (best == kAbsent || sums[best] < kLeastMeanScore * static_cast<double>(members.size())) continue;
    for (const uint32_t cell : members) annotation.codes[cell] = best;
  }
  return annotation;
}

}  // namespace phenoproof
