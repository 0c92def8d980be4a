#pragma once

#include "harness/expression/markers.hpp"
#include "harness/expression/signature.hpp"
#include "harness/study/options.hpp"

namespace phenoproof {

// The options by which a study names signatures and markers, wherever it does.

/// `name`, `up` and `down`.
OptionSpecs signature_options();
/// Its gene lists must have been read. Throws unless it has a name or genes, and not both.
Signature parse_signature(const Setting& options);
void check_signature(const Setting& options);

/// `score`, `per`, `ties`, `rank_cap` and `min_coverage`.
OptionSpecs scoring_options();
/// `auto` is the published signature's score if the options name one, and otherwise `usual`.
SignatureScoring parse_scoring(const Setting& options, SetScore usual = SetScore::gsva);

/// `min_share`, `min_fold_change`, `fold_change` and `max_p`.
OptionSpecs marker_options();
MarkerOptions parse_markers(const Setting& options);

}  // namespace phenoproof
