#pragma once

#include "harness/study/method.hpp"

namespace phenoproof {

/// Learning with rejection (Ren et al.), as published.
std::shared_ptr<const Method> pencil_method();

}  // namespace phenoproof
