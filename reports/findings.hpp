#pragma once

#include "reports/document.hpp"
#include "reports/figures/evidence.hpp"

namespace phenoproof {

/// Of rows that were judged; `not_applicable` if there are none.
Verdict gravest_verdict(const std::vector<const VerdictRow*>& rows);

/// What a study found, in plain sentences with their numbers: what predicts, what beats a baseline, what
/// moves and what holds.
std::vector<Section> state_findings(const Evidence& evidence);

}  // namespace phenoproof
