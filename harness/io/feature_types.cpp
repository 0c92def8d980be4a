#include "harness/io/feature_types.hpp"

#include <set>

#include "harness/core/error.hpp"

namespace phenoproof {
namespace {

constexpr std::string_view kGeneExpression = "Gene Expression";

// Spaces and letter case vary in lists that were edited by hand.
std::string letters_of(std::string_view type) {
  std::string letters = lower_case(type);
  std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
  return letters;
}

Names kinds_among(const Names& values) {
  std::set<std::string> kinds(values.begin(), values.end());
  kinds.erase("");
  return {kinds.begin(), kinds.end()};
}

}  // namespace

Names FeatureTypes::choices() const {
  Names names = kinds_among(types);
  std::ranges::stable_partition(names, [](const std::string& name) { return name == kGeneExpression; });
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
  Names wanted = kinds_among(types);
  std::erase_if(wanted, [&](const std::string& type) {
    return choice.empty() || by_genome ? letters_of(type) != letters_of(kGeneExpression) : type != choice;
  });
  Names left_out;
  const Indices kept = indices_where(count, [&](size_t j) {
    if (!wanted.empty() && !types[j].empty() && !position_of(wanted, types[j])) {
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
