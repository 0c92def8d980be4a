#pragma once

#include <memory>

#include "harness/study/method.hpp"

namespace phenoproof {

std::shared_ptr<const Method> blood_to_tumour_method();
std::shared_ptr<const Method> ratio_method();
std::shared_ptr<const Method> ratio_screen_method();

}  // namespace phenoproof
