#pragma once

#include "harness/study/perturbation.hpp"

namespace phenoproof {

struct PerturbationSpec {
  std::string name;
  std::vector<Level> levels;
};

/// A study's `perturbations`. Its key `cross` lists some whose levels are also run in every combination.
std::vector<PerturbationSpec> parse_perturbations(const Setting& entries, const Setting& methods,
                                                  const Registry& registry);

}  // namespace phenoproof
