#include "harness/io/gene_files.hpp"

#include <set>

#include "harness/core/error.hpp"
#include "harness/io/delimited.hpp"
#include "harness/io/record_reader.hpp"

namespace phenoproof {
namespace {

std::string unquoted(std::string_view field) {
  const bool quoted = field.size() >= 2 && field.starts_with('"') && field.ends_with('"');
  return std::string(trim(quoted ? field.substr(1, field.size() - 2) : field));
}

}  // namespace

std::vector<NamedGenes> read_gmt(const Path& path) {
  std::vector<NamedGenes> sets;
  std::set<std::string> seen;
  RecordReader reader(path);
  while (const std::optional<TextRecord> line = reader.next()) {
    const std::string_view text = line->text;
    if (text.find_first_not_of(" \t") == std::string_view::npos || text.starts_with('#')) continue;
    const size_t after_name = text.find('\t');
    const size_t after_description =
        after_name == std::string_view::npos ? after_name : text.find('\t', after_name + 1);
    if (after_description == std::string_view::npos) {
      throw InputError("{}:{}: expected a set's name, a description and its genes, separated by tabs.",
                       path.string(), line->line);
    }
    NamedGenes set{unquoted(trim(text.substr(0, after_name))), {}};
    for (const std::string& field : split_words(text.substr(after_description), "\t")) {
      // Enrichr's libraries give a weight after a comma.
      const std::string gene = unquoted(field);
      if (!gene.empty()) set.genes.push_back(gene.substr(0, gene.find(',')));
    }
    set.genes = distinct(set.genes);
    if (set.genes.empty()) continue;
    if (!seen.insert(set.name).second)
      throw InputError("{}:{}: the set '{}' is given twice.", path.string(), line->line, set.name);
    sets.push_back(std::move(set));
  }
  if (sets.empty()) throw InputError("{}: it has no gene set.", path.string());
  return sets;
}

std::optional<Names> read_gene_names(const Path& path) {
  Names genes;
  size_t lines = 0;
  RecordReader reader(path);
  while (const std::optional<TextRecord> line = reader.next()) {
    const Names fields = line->text.starts_with('#') ? Names{} : split_words(line->text, ",;\t");
    for (const std::string& field : fields) genes.push_back(unquoted(field));
    lines += fields.empty() ? 0U : 1U;
  }
  if (lines > 1 && genes.size() > lines) return {};
  std::erase(genes, "");
  if (!genes.empty() &&
      position_of({"gene", "genes", "symbol", "gene_symbol", "gene symbol", "gene_name", "gene name", "x"},
                  lower_case(genes[0])))
    genes.erase(genes.begin());
  return genes;
}

Renames read_renames(const Path& path) {
  const TextTable table = read_text_table(path);
  const Column& present = table.at({"symbol", "Approved symbol"}, path);
  const Column& former = table.at({"prev_symbol", "Previous symbols", "Previous symbol"}, path);
  Renames renames;
  for (size_t row = 0; row < present.size(); ++row) {
    for (const std::string& symbol : split_words(former[row], "|,")) {
      // A symbol that has passed to another gene would match the wrong one.
      if (!std::ranges::binary_search(present.levels(), symbol)) renames.emplace_back(symbol, present[row]);
    }
  }
  return distinct(renames);
}

}  // namespace phenoproof
