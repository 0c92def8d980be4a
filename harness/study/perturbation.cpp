#include "harness/study/perturbation.hpp"
#include "harness/study/method_genes.hpp"

#include <cmath>

namespace phenoproof {

bool Recipe::set_option(const Setting& value) {
  // A program's own options are swept as if they were the method's.
  if (const Setting* own = options.find("options");
      own != nullptr && own->is_map() && own->find(value.key) != nullptr) {
    Setting changed = *own;
    changed.set(value);
    options.set(changed);
    return true;
  }
  if (options.find(value.key) == nullptr) return false;
  for (const OptionSpec& spec : method->info().options) {
    if (spec.name == value.key && spec.kind == OptionKind::method)
      value.fail("this cannot be swept. List one method for each source.");
  }
  options.set(value);
  options = resolve_options(method->info().options, options);
  for (const Setting& name : gene_sources(method->info().options, options)) {
    if (source(name.text) == nullptr) name.fail("a source cannot be swept. List one method for each.");
  }
  return true;
}

bool Recipe::uses_seed() const {
  return needs().seed || draws_genes(method->info().options, options) ||
         std::ranges::any_of(sources, std::mem_fn(&Recipe::uses_seed));
}

const Recipe* Recipe::source(const std::string& name) const {
  const auto found =
      std::ranges::find_if(sources, [&](const Recipe& own) { return own.method_name == name; });
  return found != sources.end() ? &*found : nullptr;
}

bool Recipe::change(const std::function<bool(Recipe&)>& apply) {
  Recipe changed = *this;
  bool applies = apply(changed);
  if (applies) *this = std::move(changed);
  for (Recipe& source : sources) applies = source.change(apply) || applies;
  return applies;
}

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

ParseLevels each_level(std::function<std::function<bool(Recipe&)>(const Setting&)> parse_level) {
  return [parse_level = std::move(parse_level)](const Setting& entry, const Setting& /*methods*/) {
    std::vector<Level> levels;
    for (const Setting& level : named_levels(entry)) levels.push_back({level.key, parse_level(level)});
    return levels;
  };
}

size_t share_of(size_t count, double share) {
  return std::min(count,
                  std::max<size_t>(1, static_cast<size_t>(std::lround(static_cast<double>(count) * share))));
}

}  // namespace phenoproof
