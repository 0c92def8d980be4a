#pragma once

#include <array>
#include <memory>
#include <string>

#include "harness/core/hash.hpp"
#include "harness/data/features.hpp"
#include "harness/data/matrix.hpp"
#include "harness/data/table.hpp"

namespace phenoproof {

/// What the numbers of a matrix are. Features are not genes, and are never normalised or filtered.
enum class Scale { counts, linear, log, log2, log10, scaled, features };

/// In the order of Scale.
inline const Names kScaleNames{"counts", "linear", "log", "log2", "log10", "scaled", "features"};

inline const std::string& name_of(Scale scale) { return kScaleNames[static_cast<size_t>(scale)]; }
inline bool is_unlogged(Scale scale) { return scale == Scale::counts || scale == Scale::linear; }

/// Whether the values say how much of each gene a cell has, as scaled ones no longer do.
inline bool has_gene_levels(Scale scale) { return scale != Scale::features && scale != Scale::scaled; }

/// Each cell's place in a plane.
using Layout = std::vector<std::array<float, 2>>;

/// Former gene symbols, each with its present one.
using Renames = std::vector<std::pair<std::string, std::string>>;

/// Ensembl's and Entrez's do.
inline bool looks_like_id(const std::string& gene) {
  return (gene.starts_with("ENS") && gene.size() >= 15) || parse_number(gene);
}

/// All that some genes are known by.
struct GeneNames {
  Names names;
  /// Symbols where the names are ids, and ids where they are symbols. Empty if there are none.
  Names others = {};
  /// Beyond the built-in ones.
  Renames renames = {};

  /// What a reader knows the gene by.
  const std::string& symbol(size_t gene) const {
    return !others.empty() && !others[gene].empty() && looks_like_id(names[gene]) ? others[gene]
                                                                                  : names[gene];
  }
};

/// A matrix with its names and metadata, as a file or the simulator gives it.
struct Dataset {
  SparseRows matrix;
  Names cells;
  Names genes;
  Table metadata;
  /// The file's other matrices, to mention when this one is of no use.
  Names other_matrices;
  /// For each gene, if the file has them: as GeneNames::others, and such as protein_coding.
  Names other_names;
  Names biotypes;
  /// The file's own, if it has one.
  Layout embedding;
  std::string embedding_name;
  /// What the user should know about how it was read.
  Names notes;
  /// If the values are logs and the file says to which base; otherwise 0.
  double log_base = 0;
};

/// A loaded cohort. Cells and genes are sorted by name, so nothing downstream can depend on the file's order.
struct Cohort {
  std::string name;
  Matrix matrix;
  Scale scale = Scale::counts;
  Names cells;
  Names genes;
  Table metadata;
  Column samples;
  Column patients;
  /// As in Dataset and GeneNames.
  Names other_names;
  Names biotypes;
  Renames renames;
  Layout embedding;
  std::string embedding_name;
  /// The genes in the order of the file.
  Indices file_order;
  /// Each cell's place in the file.
  Indices file_rows;
  /// Other measurements of the same cells, by name.
  std::map<std::string, FeatureTable> views;
  /// Empty unless the study names them.
  Column clones;
  double stored_per_cell = 0;
  /// Of the values, views, samples, patients, clones, and the names of the cells and genes.
  Digest digest;
};

/// One row for each of some samples.
struct SampleProfiles {
  /// The cohort's codes, ascending.
  Indices samples;
  Profiles values;
};

/// Some cells of a cohort, perhaps with altered values or fewer genes. It holds no outcome.
struct Cells {
  std::shared_ptr<const Cohort> cohort;
  /// The cohort's row for each row of the matrix.
  Indices rows;
  Matrix matrix;
  Scale scale = Scale::counts;
  /// The cohort's gene for each column of the matrix.
  Indices genes;
  /// Only for a method that asks. Choosing cells leaves them whole.
  std::shared_ptr<const SampleProfiles> profiles = {};

  static Cells all_of(const std::shared_ptr<const Cohort>& cohort) {
    return {cohort, all_indices(cohort->cells.size()), cohort->matrix, cohort->scale,
            all_indices(cohort->genes.size())};
  }

  size_t size() const { return rows.size(); }
  uint32_t patient(size_t position) const { return cohort->patients.codes()[rows[position]]; }
  uint32_t sample(size_t position) const { return cohort->samples.codes()[rows[position]]; }

  size_t count_patients() const { return distinct(pick(cohort->patients.codes(), rows)).size(); }

  /// The positions of each sample's cells, for the samples that have any.
  std::vector<Indices> by_sample() const {
    std::vector<Indices> groups =
        group_positions(pick(cohort->samples.codes(), rows), cohort->samples.levels().size());
    std::erase(groups, Indices{});
    return groups;
  }

  Cells select(const Indices& positions) const {
    return {cohort, pick(rows, positions), matrix.select_rows(positions), scale, genes, profiles};
  }
  Cells select_genes(const Indices& columns) const {
    return {cohort, rows, matrix.select_columns(columns), scale, pick(genes, columns)};
  }
  GeneNames gene_names() const {
    return {pick(cohort->genes, genes),
            cohort->other_names.empty() ? Names{} : pick(cohort->other_names, genes), cohort->renames};
  }
};

}  // namespace phenoproof
