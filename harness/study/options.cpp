#include "harness/study/options.hpp"

#include <fmt/ranges.h>

#include "harness/data/table.hpp"
#include "harness/study/gene_collections.hpp"
#include "harness/study/gene_lists.hpp"

namespace phenoproof {
namespace {

constexpr double kLeastWeight = 1e-9;

void check(const OptionSpec& spec, const Setting& value) {
  if (value.kind == Setting::Kind::scalar && position_of(spec.words, value.text)) return;
  const bool misspelt_word =
      value.kind == Setting::Kind::scalar && !spec.words.empty() && !parse_number(value.text);
  if (misspelt_word && (spec.kind < OptionKind::column || spec.kind == OptionKind::class_weights)) {
    value.fail("expected {}; found '{}'. {}", describe_values(spec), value.text,
               suggest(value.text, spec.words));
  }
  switch (spec.kind) {
    case OptionKind::number:
      value.as_number(spec.least, spec.most);
      break;
    case OptionKind::count:
      value.as_count(static_cast<size_t>(spec.least), static_cast<size_t>(spec.most));
      break;
    case OptionKind::flag:
      value.as_flag();
      break;
    case OptionKind::word:
      value.as_choice(spec.words);
      break;
    case OptionKind::genes:
      check_gene_list(value);
      break;
    case OptionKind::gene_sets:
      check_collections(value);
      break;
    case OptionKind::any:
      break;
    case OptionKind::column:
    case OptionKind::method:
    case OptionKind::text:
      value.as_text();
      break;
    case OptionKind::class_weights:
      for (const Setting& weight : value.entries()) weight.as_number(kLeastWeight);
      break;
  }
}

}  // namespace

Setting default_of(const OptionSpec& spec) {
  return spec.default_value.starts_with('[') ? parse_yaml(spec.default_value, "").renamed(spec.name)
                                             : Setting::scalar(spec.name, spec.default_value);
}

Setting resolve_options(const OptionSpecs& specs, const Setting& given) {
  Names names;
  for (const OptionSpec& spec : specs) names.push_back(spec.name);
  given.allow_keys(names);
  Setting resolved{.kind = Setting::Kind::map, .where = given.where};
  for (const OptionSpec& spec : specs) {
    const bool defaulted = given.find(spec.name) == nullptr && !spec.default_value.empty();
    const Setting value =
        defaulted ? default_of(spec).relocated(given.where + "." + spec.name) : given.at(spec.name);
    check(spec, value);
    resolved.set(value);
  }
  return resolved;
}

std::string describe_values(const OptionSpec& spec) {
  const std::string range = (spec.least > -OptionSpec{}.most ? fmt::format(" from {}", spec.least) : "") +
                            (spec.most < OptionSpec{}.most ? fmt::format(" to {}", spec.most) : "");
  const Names kinds{
      "a number" + range, "a whole number" + range, "true or false", "",     "a column", "{class: weight}",
      "a gene list",      "files of gene sets",     "a method",      "text", "a map"};
  Names parts = spec.words;
  if (spec.kind != OptionKind::word) parts.push_back(kinds[static_cast<size_t>(spec.kind)]);
  return fmt::format("{}", fmt::join(parts, " or "));
}

std::vector<double> weights_by_class(const Setting& weights, const Names& classes) {
  std::vector<double> by_class(classes.size());
  for (const Setting& weight : weights.entries()) {
    const Indices named =
        indices_where(classes.size(), [&](size_t k) { return same_label(classes[k], weight.key); });
    if (named.empty()) weight.fail("there is no class '{}'. {}", weight.key, suggest(weight.key, classes));
    by_class[position_of(classes, weight.key).value_or(named[0])] = weight.as_number(kLeastWeight);
  }
  for (size_t k = 0; k < classes.size(); ++k) {
    if (by_class[k] == 0) weights.fail("the class '{}' has no weight.", classes[k]);
  }
  return by_class;
}

}  // namespace phenoproof
