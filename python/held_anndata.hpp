#pragma once

#include <pybind11/pybind11.h>

#include "harness/study/input_files.hpp"

namespace phenoproof {

/// From a dict of the package's `Parts`, by name. The caller keeps those alive, and may release the GIL.
HeldData hold(const pybind11::dict& parts);

}  // namespace phenoproof
