#pragma once

#include <memory>

#include "harness/study/method.hpp"

namespace phenoproof {

std::shared_ptr<const Method> command_method();

}  // namespace phenoproof
