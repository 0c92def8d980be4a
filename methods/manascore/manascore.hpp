#pragma once

#include "harness/study/method.hpp"

namespace phenoproof {

/// docs/manascore.md gives the method.
std::shared_ptr<const Method> manascore_method();

}  // namespace phenoproof
