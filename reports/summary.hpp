#pragma once

#include "harness/results/tables.hpp"
#include "reports/document.hpp"

namespace phenoproof {

/// A study's findings, for summary.md and the terminal.
Document summarise(const Results& results);

}  // namespace phenoproof
