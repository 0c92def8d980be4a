#pragma once

#include "harness/evaluation/description.hpp"
#include "harness/evaluation/permutation_test.hpp"

namespace phenoproof {

/// The result tables of a plan whose graph has run.
Results evaluate_plan(const Study& study, const StudyData& data, const Plan& plan, const NullPlan& nulls,
                      const DescriptionPlan& description = {});

}  // namespace phenoproof
