#pragma once

#include "harness/results/tables.hpp"

namespace phenoproof {

/// Each expectation as a test case, after one for the steps. A claim that does not reproduce is a finding,
/// not a fault, so it is a skipped case.
std::string as_junit(const Results& results);

}  // namespace phenoproof
