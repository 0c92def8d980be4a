#pragma once

#include "harness/study/method.hpp"

// Simple methods that a published one should beat. Each is defined in the file of its name.

namespace phenoproof::baselines {

std::shared_ptr<const Method> pseudobulk_logistic();
std::shared_ptr<const Method> composition();
std::shared_ptr<const Method> covariate();
std::shared_ptr<const Method> gene_sum();
std::shared_ptr<const Method> patient_identity();
std::shared_ptr<const Method> random();

}  // namespace phenoproof::baselines
