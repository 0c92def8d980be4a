#pragma once

#include <memory>

#include "harness/study/method.hpp"

namespace phenoproof {

std::shared_ptr<const Method> psupertime_method();
std::shared_ptr<const Method> pseudotime_method();
std::shared_ptr<const Method> trend_genes_method();
std::shared_ptr<const Method> lasso_cox_method();

}  // namespace phenoproof
