#pragma once

#include "harness/data/cohort.hpp"
#include "harness/io/setting.hpp"
#include "harness/numerics/survival.hpp"

namespace phenoproof {

/// From outcome values, all of which are known.
Survival survival_of(const Numbers& follow_ups);

/// The terms of a survival outcome's `adjust` in some rows: a column's numbers, its place in a listed order,
/// or an indicator for each of its categories but the first.
FeatureTable adjustment_terms(const Setting& outcome, const Cohort& cohort, const Indices& rows);

}  // namespace phenoproof
