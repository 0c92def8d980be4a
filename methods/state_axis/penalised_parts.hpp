#pragma once

#include "harness/numerics/penalty_choice.hpp"
#include "harness/study/method.hpp"

namespace phenoproof {

// What psupertime and lasso_cox share.

/// `folds`: a number, or a column that gives them.
OptionSpec inner_folds_option(size_t count);
/// None unless the option names one.
Names fold_columns(const Setting& options);

/// Each cell's fold, from 0. Drawn ones keep each of `units` whole, and spread the outcomes.
Indices inner_folds(const MethodInput& input, const Outcomes& outcomes, const Indices& units,
                    const Setting& options, Random random);

void describe_losses(const LossCurve& curve, size_t chosen, Model& model);

}  // namespace phenoproof
