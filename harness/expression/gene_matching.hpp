#pragma once

#include "harness/data/cohort.hpp"

namespace phenoproof {

enum class FormerSymbols { used, ignored };

/// For each wanted gene, its position among those available, or kAbsent; none is used twice.
///
/// An exact match always wins. The rest are matched by their other names, then without an id's version or
/// letter case, then by a former or present symbol, and only where that gives one gene.
Indices match_genes(const GeneNames& wanted, const GeneNames& available,
                    FormerSymbols former_symbols = FormerSymbols::used);

/// Renamings by the HUGO Gene Nomenclature Committee whose former symbol names no other gene today.
const Renames& built_in_renames();

}  // namespace phenoproof
