#include "app/registry.hpp"

#include "methods/pencil/pencil.hpp"
#include "perturbations/perturbations.hpp"

namespace phenoproof {

Registry built_in_registry() {
  using namespace perturbations;
  return {.methods = {pencil_method()}, .perturbations = {gene_order(), class_weights(), annotation()}};
}

}  // namespace phenoproof
