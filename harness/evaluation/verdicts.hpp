#pragma once

#include "harness/evaluation/runs.hpp"

namespace phenoproof {

/// The verdicts on a level in one split, when given its first replicate; otherwise none. Labels and genes are
/// judged where they were learned, and scores on held-out patients where there are any. For the unperturbed
/// run, a `seed` row marks each aspect that is unstable.
std::vector<VerdictRow> verdicts_for(const SplitResult& split, const SplitsByKey& by_key);

}  // namespace phenoproof
