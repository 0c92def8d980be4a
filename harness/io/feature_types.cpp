#include "harness/io/feature_types.hpp"

#include <set>

#include "harness/core/error.hpp"

namespace phenoproof {
namespace {

constexpr std::string_view kGeneExpression = "Gene Expression";

Names kinds_among(const Names& values) {
  std::set<std::string> kinds(values.begin(), values.end());
  kinds.erase("");
  return {kinds.begin(), kinds.end()};
}

}  // namespace

Names FeatureTypes::choices() const {
  Names names = kinds_among(types);
  std::stable_partition(names.begin(), names.end(),
                        [](const std::string& name) { return name == kGeneExpression; });
  if (const Names kinds = kinds_among(genomes); kinds.size() > 1) append(names, kinds);
  return names;
}

void FeatureTypes::keep(const std::string& choice, Dataset& dataset, const std::string& where) const {
  const size_t count = dataset.genes.size();
  for (const Names* names : std::array<const Names*, 3>{&types, &genomes, &dataset.other_names}) {
    if (!names->empty() && names->size() != count) {
      throw InputError("{}: the file is corrupt: it names {}, but describes {}.", where,
                       count_of(count, "feature"), names->size());
    }
  }
  const bool by_genome = !choice.empty() && position_of(genomes, choice);
  if (!choice.empty() && !by_genome && !position_of(types, choice))
    throw InputError("{}: it has no matrix '{}'. {}", where, choice, suggest(choice, choices()));
  const std::string type(choice.empty() || by_genome ? kGeneExpression : choice);
  const bool by_type = position_of(types, type).has_value();
  Names left_out;
  const Indices kept = indices_where(count, [&](size_t j) {
    if (by_type && !types[j].empty() && types[j] != type) {
      left_out.push_back(types[j]);
    } else if (by_genome && genomes[j] != choice) {
      left_out.push_back(genomes[j]);
    } else {
      return true;
    }
    return false;
  });
  if (left_out.empty()) return;
  dataset.notes.push_back(
      fmt::format("Left out for not being {}: {} ({}).", choice.empty() ? "gene expression" : choice,
                  count_of(left_out.size(), "feature"), list_some(kinds_among(left_out))));
  dataset.matrix.keep_columns(kept);
  for (Names* names : {&dataset.genes, &dataset.other_names, &dataset.biotypes}) {
    if (!names->empty()) *names = pick(*names, kept);
  }
}

}  // namespace phenoproof
