#pragma once

#include "harness/data/cohort.hpp"
#include "harness/study/input_files.hpp"

namespace phenoproof {

/// A cohort's `context`: for each gene set of each entry, named "ENTRY: SET", its score by the cohort's
/// sample codes. `mean`, of log2 values, is MCP-counter; the other is `ssgsea`.
FeatureTable score_context(const Setting& context, const Cells& cells, InputFiles& files);

}  // namespace phenoproof
