#include "harness/study/perturbation_spec.hpp"

namespace phenoproof {
namespace {

PerturbationSpec parse_perturbation(const Setting& entry, const Setting& methods,
                                    const Perturbation& perturbation) {
  PerturbationSpec spec{entry.key, {}};
  if (entry.kind != Setting::Kind::empty) spec.levels = perturbation.parse(entry, methods);
  if (spec.levels.empty()) entry.fail("expected levels, such as {}.", perturbation.example);
  Names seen;
  for (const Level& level : spec.levels) {
    if (position_of(seen, level.name)) entry.fail("the level '{}' is given twice.", level.name);
    seen.push_back(level.name);
  }
  return spec;
}

PerturbationSpec cross(const PerturbationSpec& first, const PerturbationSpec& second) {
  PerturbationSpec both{first.name + "+" + second.name, {}};
  for (const Level& a : first.levels) {
    for (const Level& b : second.levels) {
      both.levels.push_back(
          {a.name + "+" + b.name, [a, b](Recipe& recipe) { return a.apply(recipe) && b.apply(recipe); }});
    }
  }
  return both;
}

void add_crossing(const Setting& list, const Names& plain, std::vector<PerturbationSpec>& specs) {
  const Names names = list.as_names();
  if (names.size() < 2 || distinct(names).size() < names.size())
    list.fail("expected two or more different perturbations of this study.");
  PerturbationSpec crossed = specs[list.items[0].as_choice(plain)];
  for (size_t i = 1; i < names.size(); ++i) crossed = cross(crossed, specs[list.items[i].as_choice(plain)]);
  for (const PerturbationSpec& spec : specs) {
    if (spec.name == crossed.name) list.fail("this crossing is given twice.");
  }
  specs.push_back(crossed);
}

}  // namespace

std::vector<PerturbationSpec> parse_perturbations(const Setting& entries, const Setting& methods,
                                                  const Registry& registry) {
  Names known;
  for (const Perturbation& perturbation : registry.perturbations) known.push_back(perturbation.name);
  known.emplace_back("cross");
  entries.allow_keys(known);
  std::vector<PerturbationSpec> specs;
  Names plain;
  for (const Setting& entry : entries.entries()) {
    if (entry.key == "cross") continue;
    specs.push_back(
        parse_perturbation(entry, methods, registry.perturbations[*position_of(known, entry.key)]));
    plain.push_back(entry.key);
  }
  if (const Setting* lists = entries.find("cross")) {
    const bool several = !lists->items.empty() && lists->items[0].kind == Setting::Kind::list;
    for (const Setting& list : several ? lists->items : std::vector{*lists}) add_crossing(list, plain, specs);
  }
  return specs;
}

}  // namespace phenoproof
