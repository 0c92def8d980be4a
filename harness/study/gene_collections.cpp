#include "harness/study/gene_collections.hpp"

#include "harness/expression/gene_matching.hpp"
#include "harness/io/delimited.hpp"

namespace phenoproof {
namespace {

std::vector<NamedGenes> sets_of_table(const Setting& file, const Path& path) {
  const TextTable table = read_text_table(path);
  const Column& genes = table.at({file.at("column").text}, path);
  const Column& names = table.at({file.at("by").text}, path);
  std::vector<NamedGenes> sets;
  for (const Indices& rows : group_positions(names.codes(), names.levels().size()))
    sets.push_back({names[rows[0]], genes.select(rows).levels()});
  return sets;
}

}  // namespace

GeneSets GeneCollection::among(const GeneNames& available) const {
  const Indices columns = match_genes({genes}, available);
  GeneSets found;
  for (const Indices& set : members) std::erase(found.emplace_back(distinct(pick(columns, set))), kAbsent);
  return found;
}

void check_collections(const Setting& files) {
  for (const Setting& file : files.as_list()) {
    if (file.is_map()) file.allow_keys({"path", "column", "by"});
    if (!file.is_map()) file.as_text();
  }
}

GeneCollection read_collection(const Setting& file, InputFiles& inputs) {
  const Path path = inputs.find(file.is_map() ? file.at("path") : file);
  const bool is_table = file.is_map() && (file.find("by") != nullptr || file.find("column") != nullptr);
  const std::vector<NamedGenes> sets = is_table ? sets_of_table(file, path) : read_gmt(path);
  GeneCollection collection{.name = path.filename().string()};
  for (const NamedGenes& set : sets) append(collection.genes, set.genes);
  const Names& genes = collection.genes = distinct(collection.genes);
  for (const NamedGenes& set : sets) {
    collection.sets.push_back(set.name);
    Indices& members = collection.members.emplace_back();
    for (const std::string& gene : set.genes)
      members.push_back(static_cast<uint32_t>(std::ranges::lower_bound(genes, gene) - genes.begin()));
  }
  collection.digest = hash_of(collection.name, collection.sets, genes, collection.members);
  return collection;
}

}  // namespace phenoproof
