#include "harness/expression/gene_matching.hpp"

#include <span>
#include <unordered_map>

namespace phenoproof {
namespace {

std::span<const std::string> own_name(const GeneNames& genes, size_t gene) { return {&genes.names[gene], 1}; }

Names all_names(const GeneNames& genes, size_t gene) {
  if (genes.others.empty() || genes.others[gene].empty()) return {genes.names[gene]};
  return {genes.names[gene], genes.others[gene]};
}

Names plain_names(const GeneNames& genes, size_t gene) {
  Names names = all_names(genes, gene);
  for (std::string& name : names)
    name = lower_case(name.starts_with("ENS") ? name.substr(0, name.find('.')) : name);
  return names;
}

class Matcher {
 public:
  Matcher(const GeneNames& wanted, const GeneNames& available)
      : wanted_(wanted),
        available_(available),
        found_(wanted.names.size(), kAbsent),
        taken_(available.names.size()) {}

  // Pairs the genes that are still free and share a spelling, where only one available gene does.
  void match(const auto& of_wanted, const auto& of_available) {
    std::unordered_multimap<std::string, uint32_t> sought;
    for (uint32_t i = 0; i < found_.size(); ++i) {
      if (found_[i] != kAbsent) continue;
      for (const std::string& spelling : of_wanted(wanted_, i)) sought.emplace(spelling, i);
    }
    if (sought.empty()) return;
    std::vector<Indices> candidates(found_.size());
    for (uint32_t gene = 0; gene < taken_.size(); ++gene) {
      for (const std::string& spelling : of_available(available_, gene)) {
        for (auto [entry, end] = sought.equal_range(spelling); entry != end; ++entry)
          candidates[entry->second].push_back(gene);
      }
    }
    for (size_t i = 0; i < found_.size(); ++i) {
      if (candidates[i].empty() || distinct(candidates[i]).size() > 1 || taken_[candidates[i][0]]) continue;
      found_[i] = candidates[i][0];
      taken_[found_[i]] = true;
    }
  }

  bool complete() const { return !std::ranges::contains(found_, kAbsent); }
  Indices found() && { return std::move(found_); }

 private:
  const GeneNames& wanted_;
  const GeneNames& available_;
  Indices found_;
  std::vector<bool> taken_;
};

}  // namespace

Indices match_genes(const GeneNames& wanted, const GeneNames& available, FormerSymbols former_symbols) {
  Matcher matcher(wanted, available);
  matcher.match(own_name, own_name);
  matcher.match(all_names, all_names);
  matcher.match(plain_names, plain_names);
  if (matcher.complete() || former_symbols == FormerSymbols::ignored) return std::move(matcher).found();
  std::unordered_multimap<std::string_view, std::string_view> synonyms;
  for (const Renames* renames : {&built_in_renames(), &available.renames}) {
    for (const auto& [former, present] : *renames) synonyms.insert({{former, present}, {present, former}});
  }
  const auto renamed = [&](const GeneNames& genes, size_t gene) {
    Names names;
    for (const std::string& name : all_names(genes, gene)) {
      for (auto [entry, end] = synonyms.equal_range(name); entry != end; ++entry)
        names.emplace_back(entry->second);
    }
    return names;
  };
  matcher.match(renamed, all_names);
  return std::move(matcher).found();
}

}  // namespace phenoproof
