#pragma once

#include "harness/study/selection.hpp"

namespace phenoproof {

/// A cohort's `differential`, checked and with its defaults filled in.
Setting resolve_differential(const Setting& given);

/// Throws if the cohort asks for tests that its cells do not allow.
void check_differential(const Selection& selection);

}  // namespace phenoproof
