#pragma once

#include "harness/expression/simulator.hpp"
#include "harness/study/options.hpp"

namespace phenoproof {

/// The simulator's options, for a study's `simulate` and for the command of that name.
OptionSpecs simulation_options();

SimulationOptions parse_simulation(const Setting& given);

}  // namespace phenoproof
