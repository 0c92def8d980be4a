#pragma once

#include <memory>

#include "harness/study/method.hpp"

namespace phenoproof {

std::shared_ptr<const Method> centroid_method();
std::shared_ptr<const Method> set_screen_method();
std::shared_ptr<const Method> markers_method();

}  // namespace phenoproof
