#include "harness/study/gene_lists.hpp"

#include "harness/io/delimited.hpp"
#include "harness/io/gene_files.hpp"
#include "harness/study/cell_filter.hpp"

namespace phenoproof {
namespace {

const Names kFamilies{"mitochondrial", "ribosomal", "receptor", "protein_coding"};
// For human and mouse symbols. The receptors are the variable, joining and constant segments of T and B
// cells.
const Names kFamilyPatterns{
    "^(MT|mt|Mt)-", "^(RP[LS]|Rp[ls])([0-9]+[AaLlXxYy]?[0-9]?|P[0-2]|p[0-2]|A|a)$",
    "^(TR[ABDG][VJ][0-9]|TR[BD]D[0-9]|TR[ABDG]C[12]?$|IG[HKL][VJ][0-9(I]|IGHD[0-9]|IG[KL]C[0-9]?$|IGH[ADEGM]["
    "0-9]?$|"
    "Tr[abdg][vj][0-9]|Tr[abd]c[12]?$|Ig[hkl][vj][0-9]|Ig[kl]c[0-9]?$|Igh[adegm]([0-9][a-c]?)?$)"};

Names matching(const Setting& pattern, const Cohort& cohort) {
  const GeneNames known{cohort.genes, cohort.other_names};
  Names symbols;
  for (size_t gene = 0; gene < known.names.size(); ++gene)
    symbols.push_back(known.symbol(gene).substr(0, known.symbol(gene).rfind('#')));
  Setting rule;
  rule.set(pattern.renamed("matches"));
  const Column column(symbols);
  const std::vector<bool> passes = ValueTest(rule).passing(column);
  return pick(cohort.genes, indices_where(symbols.size(), [&](size_t gene) {
                return !column.missing(gene) && passes[column.codes()[gene]];
              }));
}

Names family(const Setting& name, const Cohort& cohort) {
  const size_t position = name.as_choice(kFamilies);
  if (position < kFamilyPatterns.size())
    return matching(Setting::scalar("", kFamilyPatterns[position]), cohort);
  const Indices coding = indices_where(
      cohort.biotypes.size(), [&](size_t gene) { return cohort.biotypes[gene] == "protein_coding"; });
  if (coding.empty()) {
    name.fail(
        "the file of cohort '{}' does not say which genes are protein_coding. Give them as a list, such as "
        "{{path: hgnc_complete_set.txt, column: symbol, where: {{locus_group: protein-coding gene}}}}.",
        cohort.name);
  }
  return pick(cohort.genes, coding);
}

Names from_table(const Setting& list, const Path& path) {
  const TextTable table = read_text_table(path);
  const Column* const usual = table.find({"gene", "genes", "symbol"});
  // R writes a vector under the heading x, beside its row numbers.
  if (list.find("column") == nullptr && usual == nullptr && table.header != Names{"", "x"})
    list.fail("{} is a table. Name the 'column' that has the genes: one of {}.", path.string(),
              list_some(table.header, 20));
  const Column& genes = list.find("column") != nullptr ? table.at({list.at("column").text}, path)
                        : usual != nullptr             ? *usual
                                                       : table.columns[1];
  Indices rows = all_indices(genes.size());
  for (const Setting& rule :
       list.find("where") != nullptr ? list.at("where").entries() : std::vector<Setting>{}) {
    const Column& column = table.at({rule.key}, path);
    const std::vector<bool> passes = ValueTest(rule).passing(column);
    std::erase_if(rows, [&](uint32_t row) { return column.missing(row) || !passes[column.codes()[row]]; });
    if (rows.empty())
      rule.fail("no row of {} is left. The column has: {}.", path.string(), list_some(column.levels(), 20));
  }
  return genes.select(rows).levels();
}

Names from_file(const Setting& list, InputFiles& files) {
  const Path path = files.find(list.at("path"));
  const std::string name = lower_case(path.filename().string());
  if (list.find("set") != nullptr || name.ends_with(".gmt") || name.ends_with(".gmt.gz")) {
    const std::vector<NamedGenes> sets = read_gmt(path);
    Names names;
    for (const NamedGenes& set : sets) names.push_back(set.name);
    return sets[sets.size() == 1 && list.find("set") == nullptr ? 0 : list.at("set").as_choice(names)].genes;
  }
  const std::optional<Names> plain =
      list.entries().size() > 1 || name.ends_with(".xlsx") ? std::nullopt : read_gene_names(path);
  Names genes = plain ? *plain : from_table(list, path);
  if (genes.empty()) list.fail("{} has no gene.", path.string());
  return genes;
}

void check_keys_of_list(const Setting& list) {
  static const std::vector<Names> forms{{"path", "set", "column", "where"},
                                        {"from", "list", "top", "min", "max"},
                                        {"random", "among"},
                                        {"matches"},
                                        {"family"},
                                        {"any_of"},
                                        {"all_of"}};
  Names leading;
  for (Names keys : forms) {
    leading.push_back(keys[0]);
    if (list.find(keys[0]) == nullptr) continue;
    append(keys, {"measured_in", "first"});
    return list.allow_keys(keys);
  }
  list.allow_keys(leading);
  list.fail("expected one of: {}.", list_some(leading, leading.size()));
}

Names in_all(const Setting& lists, const Cohort& cohort, InputFiles& files) {
  Names common = read_gene_list(lists.as_list().at(0), cohort, files);
  for (const Setting& list : lists.as_list()) {
    const Names genes = read_gene_list(list, cohort, files);
    std::erase_if(common, [&](const std::string& gene) { return !std::ranges::binary_search(genes, gene); });
  }
  return common;
}

bool names_a_file(const Setting& list) {
  return position_of({".txt", ".csv", ".tsv", ".gmt", ".xlsx", ".gz"},
                     lower_case(Path(list.text).extension().string()))
      .has_value();
}

// The genes that a list spells out, in itself or in files, with their repeats.
Names as_written(Setting list, InputFiles& files) {
  if (names_a_file(list)) {
    Setting file{.where = list.where};
    file.set(list.renamed("path"));
    return from_file(file, files);
  }
  if (list.is_map()) {
    for (const std::string_view key : {"measured_in", "first"}) list.erase(key);
    return list.find("path") != nullptr ? from_file(list, files) : Names{};
  }
  Names genes = split_words(list.text, ",");
  for (const Setting& item : list.items) append(genes, as_written(item, files));
  return genes;
}

}  // namespace

void check_gene_list(const Setting& list) {
  if (list.kind == Setting::Kind::scalar) return;
  if (!list.is_map()) {
    for (const Setting& item : list.as_list()) check_gene_list(item);
    return;
  }
  check_keys_of_list(list);
  for (const Setting& entry : list.entries()) {
    if (entry.key == "matches") {
      Setting rule;
      rule.set(entry);
      const ValueTest checked(rule);
    } else if (entry.key == "family") {
      entry.as_choice(kFamilies);
    } else if (entry.key == "where") {
      const CellFilter checked(entry);
    } else if (position_of({"first", "top", "random"}, entry.key) && entry.kind == Setting::Kind::scalar) {
      entry.as_count(1);
    } else if (position_of({"min", "max"}, entry.key)) {
      entry.as_number();
    } else if (!position_of({"any_of", "all_of", "random", "among", "measured_in"}, entry.key)) {
      entry.as_text();
    } else if (!entry.is_map() && entry.as_list().empty()) {
      entry.fail("expected at least one entry.");
    } else {
      check_gene_list(entry);
    }
  }
}

Names read_gene_list(const Setting& list, const Cohort& cohort, InputFiles& files) {
  if (names_a_file(list)) return distinct(as_written(list, files));
  if (list.kind == Setting::Kind::scalar) return distinct(split_words(list.text, ","));
  if (!list.is_map()) {
    Names genes;
    for (const Setting& item : list.items) append(genes, read_gene_list(item, cohort, files));
    return distinct(genes);
  }
  for (const std::string_view key : {"from", "random", "measured_in", "first"}) {
    if (const Setting* given = list.find(key)) given->fail("only a method's own gene lists take this.");
  }
  if (const Setting* pattern = list.find("matches")) return matching(*pattern, cohort);
  if (const Setting* name = list.find("family")) return family(*name, cohort);
  if (const Setting* lists = list.find("any_of")) return read_gene_list(*lists, cohort, files);
  if (const Setting* lists = list.find("all_of")) return in_all(*lists, cohort, files);
  return distinct(from_file(list, files));
}

Names repeated_genes(const Setting& list, InputFiles& files) {
  Names genes = as_written(list, files);
  std::ranges::sort(genes);
  return distinct(
      pick(genes, indices_where(genes.size(), [&](size_t k) { return k > 0 && genes[k] == genes[k - 1]; })));
}

Setting as_plain_list(const Names& genes, const Setting& place) {
  Setting plain{.kind = Setting::Kind::list, .key = place.key, .where = place.where};
  for (const std::string& gene : genes) plain.items.push_back(Setting::scalar("", gene));
  return plain;
}

Setting with_gene_lists_read(const OptionSpecs& specs, Setting options, const Cohort& cohort,
                             InputFiles& files) {
  for (const OptionSpec& spec : specs) {
    const Setting& given = options.at(spec.name);
    if (spec.kind != OptionKind::genes || position_of(spec.words, given.text)) continue;
    const Setting plain = as_plain_list(read_gene_list(given, cohort, files), given);
    if (plain.items.empty()) given.fail("this selects no gene.");
    options.set(plain);
  }
  return options;
}

}  // namespace phenoproof
