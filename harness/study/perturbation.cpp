#include "harness/study/perturbation.hpp"

namespace phenoproof {

std::vector<Setting> named_levels(const Setting& entry) {
  if (entry.is_map()) return entry.entries();
  std::vector<Setting> levels;
  for (const Setting& item : entry.as_list()) {
    if (item.kind != Setting::Kind::scalar)
      item.fail("a level that is not a single value needs a name: write {{name: level, ...}}.");
    levels.push_back(item.renamed(item.text));
  }
  return levels;
}

std::function<std::vector<Level>(const Setting&)> each_level(
    std::function<std::function<bool(Recipe&)>(const Setting&)> parse_level) {
  return [parse_level = std::move(parse_level)](const Setting& entry) {
    std::vector<Level> levels;
    for (const Setting& level : named_levels(entry)) levels.push_back({level.key, parse_level(level)});
    return levels;
  };
}

}  // namespace phenoproof
