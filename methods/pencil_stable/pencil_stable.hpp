#pragma once

#include "harness/study/method.hpp"

namespace phenoproof {

/// Labels the cells whose abundance or expression follows the outcome across patients, and none if nothing
/// does.
std::shared_ptr<const Method> pencil_stable_method();

}  // namespace phenoproof
