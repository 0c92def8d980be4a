#pragma once

#include <functional>
#include <map>

#include "harness/study/input_files.hpp"
#include "harness/study/method.hpp"

namespace phenoproof {

// A method's gene lists may also be {from: METHOD} or {random: N}, which are only known when it is fitted,
// and may take `measured_in` and `first`.

/// The name in each `from`.
std::vector<Setting> gene_sources(const OptionSpecs& specs, const Setting& options);
/// Why each `list` that its source did not give is likely a mistake.
Names unmatched_lists(const Setting& options, const HandedGenes& handed);
bool draws_genes(const OptionSpecs& specs, const Setting& options);

struct GeneListPlace {
  /// The training cells.
  const Cells& cells;
  InputFiles& files;
  std::function<const Cohort&(const Setting& name)> cohort_named;
};

/// The options with all that can be known before a fit turned into plain names.
Setting settle_gene_lists(const OptionSpecs& specs, Setting options, const GeneListPlace& place);

/// Settled options with the rest turned into plain names too. Nothing if every such list came out empty.
std::optional<Setting> resolve_gene_lists(const OptionSpecs& specs, Setting options,
                                          const HandedGenes& handed, const Random& random);

}  // namespace phenoproof
