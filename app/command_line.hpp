#pragma once

#include "harness/study/perturbation.hpp"

namespace phenoproof {

/// The whole `phenoproof` program, with any further methods and perturbations. Gives its exit status.
int run_command_line(int argc, char** argv, const Registry& further = {});

}  // namespace phenoproof
