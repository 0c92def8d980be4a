#include "app/registry.hpp"

#include "app/build_info.hpp"
#include "harness/core/files.hpp"
#include "methods/baselines/baselines.hpp"
#include "methods/blood_to_tumour/blood_to_tumour.hpp"
#include "methods/centroid/centroid.hpp"
#include "methods/command/command.hpp"
#include "methods/manascore/manascore.hpp"
#include "methods/pencil/pencil.hpp"
#include "methods/pencil_stable/pencil_stable.hpp"
#include "methods/signatures/signatures.hpp"
#include "methods/state_axis/state_axis.hpp"
#include "perturbations/perturbations.hpp"

namespace phenoproof {

Registry built_in_registry() {
  using namespace perturbations;
  return {.methods = {pencil_method(),
                      pencil_stable_method(),
                      signature_method(),
                      marker_signature_method(),
                      manascore_method(),
                      blood_to_tumour_method(),
                      ratio_method(),
                      ratio_screen_method(),
                      centroid_method(),
                      markers_method(),
                      set_screen_method(),
                      pseudotime_method(),
                      psupertime_method(),
                      trend_genes_method(),
                      lasso_cox_method(),
                      command_method(),
                      baselines::pseudobulk_logistic(),
                      baselines::composition(),
                      baselines::covariate(),
                      baselines::gene_sum(),
                      baselines::patient_identity(),
                      baselines::random()},
          .perturbations = {gene_order(), class_weights(), annotation(), cell_order(), class_names(),
                            subsample_cells(), drop_patients(), downsample_counts(), drop_genes(),
                            label_noise(), variable_genes(), double_log(), parameter(), reseed()},
          .build = kBuildId};
}

Registry built_in_registry_with(const Registry& further) {
  Registry registry = built_in_registry();
  if (further.methods.empty() && further.perturbations.empty()) return registry;
  append(registry.methods, further.methods);
  append(registry.perturbations, further.perturbations);
  Names names;
  for (const auto& method : registry.methods) names.push_back("method " + method->info().name);
  for (const Perturbation& perturbation : registry.perturbations)
    names.push_back("perturbation " + perturbation.name);
  std::ranges::sort(names);
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end())
    throw InputError("the {} is registered twice. Give yours another name.", *twice);
  // Their code is in the program itself.
  registry.build =
      hash_of(registry.build, read_file("/proc/self/exe")).hex().substr(0, registry.build.size());
  return registry;
}

}  // namespace phenoproof
