#include "perturbations/perturbations.hpp"

namespace phenoproof::perturbations {
namespace {

std::vector<Level> parse_sweeps(const Setting& entry, const Setting& methods) {
  Names known;
  for (const Setting& method : methods.entries()) {
    Names keys = method.keys();
    if (const Setting* own = method.find("options"); own != nullptr && own->is_map())
      append(keys, own->keys());
    for (const std::string& key : keys) {
      if (!position_of({"use", "train", "test", "cross_validation", "features_from", "permutations"}, key))
        known.insert(known.end(), {fmt::format("{}.{}", method.key, key), key});
    }
  }
  entry.allow_keys(distinct(known));
  std::vector<Level> levels;
  for (const Setting& sweep : entry.entries()) {
    const size_t dot = sweep.key.rfind('.');
    const std::string method = dot == std::string::npos ? "" : sweep.key.substr(0, dot);
    for (const Setting& value : named_levels(sweep)) {
      levels.push_back({sweep.key + "=" + value.key,
                        [method, option = value.renamed(sweep.key.substr(dot + 1))](Recipe& recipe) {
                          return (method.empty() || method == recipe.method_name) &&
                                 recipe.set_option(option);
                        }});
    }
  }
  return levels;
}

}  // namespace

Perturbation parameter() {
  return {"parameter", "sweeps METHOD.OPTION, or an OPTION of every method that has it",
          "{pencil.lambda_l1: [1.0e-4, 1.0e-3]}", parse_sweeps};
}

}  // namespace phenoproof::perturbations
