#pragma once

#include <memory>
#include <string>

#include "harness/core/hash.hpp"
#include "harness/data/matrix.hpp"
#include "harness/data/table.hpp"

namespace phenoproof {

/// What the numbers of a matrix are. Features are not genes, and are never normalised or filtered.
enum class Scale { counts, linear, log, log2, log10, scaled, features };

/// In the order of Scale.
inline const Names kScaleNames{"counts", "linear", "log", "log2", "log10", "scaled", "features"};

inline const std::string& name_of(Scale scale) { return kScaleNames[static_cast<size_t>(scale)]; }
inline bool is_unlogged(Scale scale) { return scale == Scale::counts || scale == Scale::linear; }

/// A matrix with its names and metadata, as a file or the simulator gives it.
struct Dataset {
  SparseRows matrix;
  Names cells;
  Names genes;
  Table metadata;
  /// The file's other matrices, to mention when this one is of no use.
  Names other_matrices;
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
  double stored_per_cell = 0;
  /// Of everything above but the name and the metadata.
  Digest digest;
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
    std::vector<Indices> groups(cohort->samples.levels().size());
    for (uint32_t position = 0; position < size(); ++position) groups[sample(position)].push_back(position);
    std::erase(groups, Indices{});
    return groups;
  }

  Cells select(const Indices& positions) const {
    return {cohort, pick(rows, positions), matrix.select_rows(positions), scale, genes};
  }
};

}  // namespace phenoproof
