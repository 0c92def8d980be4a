#pragma once

#include "harness/core/hash.hpp"
#include "harness/data/cohort.hpp"
#include "harness/expression/gene_sets.hpp"
#include "harness/io/gene_files.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

/// The gene sets of one file.
struct GeneCollection {
  std::string name;
  Names sets;
  /// Every gene of any set, sorted.
  Names genes;
  /// As positions in `genes`.
  GeneSets members;
  Digest digest;

  /// Each set's members as columns, ascending, without those that are not there.
  GeneSets among(const GeneNames& available) const;
};

/// One or several of: a GMT file, or {path, column, by} for a table with a gene and its set in each row.
void check_collections(const Setting& files);
GeneCollection read_collection(const Setting& file, InputFiles& inputs);

}  // namespace phenoproof
