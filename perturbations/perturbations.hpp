#pragma once

#include "harness/study/perturbation.hpp"

// Each is defined in the file of its name.

namespace phenoproof::perturbations {

Perturbation gene_order();
Perturbation class_weights();
Perturbation annotation();

}  // namespace phenoproof::perturbations
