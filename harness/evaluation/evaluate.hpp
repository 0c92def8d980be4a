#pragma once

#include "harness/results/tables.hpp"
#include "harness/study/plan.hpp"

namespace phenoproof {

/// The result tables of a plan whose graph has run.
Results evaluate_plan(const Study& study, const Plan& plan, const Names& notes);

}  // namespace phenoproof
