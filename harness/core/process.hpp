#pragma once

#include "harness/core/text.hpp"

namespace phenoproof {

/// Runs a program from the PATH, with no shell and with its output discarded, and gives its exit status.
/// Throws std::system_error if it cannot be started.
int run_program(Names arguments);

}  // namespace phenoproof
