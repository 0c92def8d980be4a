#pragma once

#include "methods/pencil/training.hpp"

namespace phenoproof::pencil {

/// The steps between two reviews: longer than the swing that Adam's momentum gives a parameter.
inline constexpr size_t kPeriodSteps = 20;

/// Drops the rejector's units whose output weights stayed near zero throughout a period.
void shed_dead_units(const Period& period, Training& training);

/// Notes which genes' gated weights are not near zero.
void update_open_genes(Training& training);

}  // namespace phenoproof::pencil
