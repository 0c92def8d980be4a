#pragma once

#include "harness/core/files.hpp"
#include "harness/data/cohort.hpp"

namespace phenoproof {

struct NamedGenes {
  std::string name;
  /// Sorted, and each once.
  Names genes;
};

/// A GMT file: on each line a set's name, a description and its genes, separated by tabs.
std::vector<NamedGenes> read_gmt(const Path& path);

/// A file of nothing but genes, in one column or on one line; nothing if it is a table. A first line such as
/// "gene" is skipped.
std::optional<Names> read_gene_names(const Path& path);

/// A table with the columns `symbol` and `prev_symbol`, as the HGNC's are.
Renames read_renames(const Path& path);

}  // namespace phenoproof
