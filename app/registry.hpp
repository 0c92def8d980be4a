#pragma once

#include "harness/study/perturbation.hpp"

namespace phenoproof {

Registry built_in_registry();

}  // namespace phenoproof
