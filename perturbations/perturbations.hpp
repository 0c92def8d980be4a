#pragma once

#include "harness/study/perturbation.hpp"

// Each is defined in the file of its name.

namespace phenoproof::perturbations {

Perturbation gene_order();
Perturbation class_weights();
Perturbation annotation();
Perturbation cell_order();
Perturbation class_names();
Perturbation subsample_cells();
Perturbation drop_patients();
Perturbation downsample_counts();
Perturbation drop_genes();
Perturbation label_noise();
Perturbation variable_genes();
Perturbation double_log();
Perturbation parameter();
Perturbation reseed();

}  // namespace phenoproof::perturbations
