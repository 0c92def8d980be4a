#pragma once

#include "harness/study/perturbation.hpp"

namespace phenoproof {

Registry built_in_registry();

/// For a program that is built on the library. Throws if a name is taken.
Registry built_in_registry_with(const Registry& further);

}  // namespace phenoproof
