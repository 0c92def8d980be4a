#pragma once

#include "harness/results/tables.hpp"
#include "harness/study/expectation.hpp"

namespace phenoproof {

/// An expectation holds only if every figure or verdict that it matches meets it.
std::vector<ExpectationRow> check_expectations(const std::vector<Expectation>& expectations,
                                               const Results& results);

/// What can be said when the study's data is not there.
std::vector<ExpectationRow> without_data(const std::vector<Expectation>& expectations,
                                         const std::string& reason);

}  // namespace phenoproof
