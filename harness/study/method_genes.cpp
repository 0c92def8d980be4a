#include "harness/study/method_genes.hpp"

#include "harness/expression/gene_matching.hpp"
#include "harness/expression/moments.hpp"
#include "harness/numerics/ranks.hpp"
#include "harness/study/gene_lists.hpp"

namespace phenoproof {
namespace {

void collect_entries(const Setting& list, std::string_view key, std::vector<Setting>& found) {
  for (const Setting& item : list.items) {
    if (list.is_map() && item.key == key) found.push_back(item);
    if (item.key != "where") collect_entries(item, key, found);
  }
}

std::vector<Setting> entries_in_lists(const OptionSpecs& specs, const Setting& options,
                                      std::string_view key) {
  std::vector<Setting> found;
  for (const OptionSpec& spec : specs) {
    if (spec.kind == OptionKind::genes) collect_entries(options.at(spec.name), key, found);
  }
  return found;
}

bool waits_for_fit(const Setting& list) {
  std::vector<Setting> found;
  for (const std::string_view key : {"from", "random"}) collect_entries(list, key, found);
  return !found.empty();
}

// Those that vary, and are detected as often as the median such gene.
Names expressed_genes(const Cells& cells) {
  const ColumnMoments moments = column_moments(cells.matrix);
  Indices genes = indices_where(cells.genes.size(), [&](size_t j) { return moments.variances[j] > 0; });
  const std::vector<size_t> detected = pick(moments.stored, genes);
  const double typical = median({detected.begin(), detected.end()});
  std::erase_if(genes, [&](uint32_t j) { return static_cast<double>(moments.stored[j]) < typical; });
  return pick(cells.gene_names().names, genes);
}

// Of the first list, under its names.
Names shared_genes(const Names& genes, const GeneNames& others) {
  const Indices matches = match_genes({genes}, others);
  return pick(genes, indices_where(genes.size(), [&](size_t j) { return matches[j] != kAbsent; }));
}

Names genes_handed(const Setting& list, const HandedGenes& handed) {
  const auto limit = [&](std::string_view key, double otherwise) {
    return list.find(key) != nullptr ? list.at(key).as_number() : otherwise;
  };
  constexpr double any = std::numeric_limits<double>::infinity();
  const Setting* const wanted = list.find("list");
  std::map<std::string, double> taken;
  Names genes;
  for (const GeneWeight& gene : handed.at(list.at("from").text)) {
    if ((wanted == nullptr || same_label(wanted->text, gene.list)) && gene.weight >= limit("min", -any) &&
        gene.weight <= limit("max", any) && ++taken[gene.list] <= limit("top", any))
      genes.push_back(gene.gene);
  }
  return distinct(genes);
}

// Of a settled list.
Names genes_of(const Setting& list, const HandedGenes& handed, const Random& random) {
  const auto part = [&](const Setting& own) { return genes_of(own, handed, random.child(own.key)); };
  if (list.kind == Setting::Kind::scalar) return {list.text};
  Names genes;
  if (!list.is_map()) {
    for (const Setting& item : list.items) append(genes, part(item));
    return distinct(genes);
  }
  if (list.find("from") != nullptr) genes = genes_handed(list, handed);
  if (const Setting* lists = list.find("any_of")) genes = part(*lists);
  if (const Setting* lists = list.find("all_of")) {
    genes = part(lists->items.at(0));
    for (size_t k = 1; k < lists->items.size(); ++k) genes = shared_genes(genes, {part(lists->items[k])});
  }
  const Setting* const size = list.find("random");
  if (size != nullptr) genes = part(list.at("among"));
  for (const Setting& measured :
       list.find("measured_in") != nullptr ? list.at("measured_in").items : std::vector<Setting>{})
    genes = shared_genes(genes, {measured.as_names()});
  if (size != nullptr)
    genes = pick(
        genes, Random(random).subset(genes.size(), size->kind == Setting::Kind::scalar ? size->as_count()
                                                                                       : part(*size).size()));
  if (const Setting* first = list.find("first")) genes.resize(std::min(genes.size(), first->as_count()));
  return genes;
}

Setting settled(const Setting& given, const GeneListPlace& place);

// Each cohort's name gives way to its genes.
Setting genes_measured_in(const Setting& cohorts, const GeneListPlace& place) {
  Setting lists = as_plain_list({}, cohorts);
  for (const Setting& name : cohorts.as_list()) {
    const Cohort& cohort = place.cohort_named(name);
    Names genes = cohort.genes;
    append(genes, cohort.other_names);
    lists.items.push_back(as_plain_list(genes, name));
  }
  return lists;
}

Setting with_parts_settled(Setting list, const GeneListPlace& place) {
  if (list.find("random") != nullptr && list.find("among") == nullptr)
    list.set(as_plain_list(expressed_genes(place.cells), {.key = "among"}));
  for (Setting& entry : list.items) {
    if (entry.key == "measured_in") {
      entry = genes_measured_in(entry, place);
    } else if (entry.key == "all_of") {
      entry = {.kind = Setting::Kind::list, .key = entry.key, .items = entry.as_list()};
      for (Setting& item : entry.items) item = settled(item, place);
    } else if (entry.key == "any_of" || entry.key == "among" ||
               (entry.key == "random" && entry.kind != Setting::Kind::scalar)) {
      entry = settled(entry, place);
    }
  }
  return list;
}

Setting settled(const Setting& given, const GeneListPlace& place) {
  const auto read = [&](const Setting& own) {
    return as_plain_list(read_gene_list(own, *place.cells.cohort, place.files), own);
  };
  if (given.kind == Setting::Kind::scalar) return read(given);
  Setting list = given;
  if (!list.is_map()) {
    for (Setting& item : list.items) item = settled(item, place);
  } else if (list.find("path") != nullptr || list.find("matches") != nullptr ||
             list.find("family") != nullptr) {
    Setting bare = given;
    for (const std::string_view key : {"measured_in", "first"}) bare.erase(key);
    for (const std::string& key : bare.keys()) list.erase(key);
    list = with_parts_settled(list, place);
    list.set(read(bare).renamed("any_of"));
  } else {
    list = with_parts_settled(list, place);
  }
  return waits_for_fit(list) ? list : as_plain_list(genes_of(list, {}, Random(Digest{})), given);
}

}  // namespace

std::vector<Setting> gene_sources(const OptionSpecs& specs, const Setting& options) {
  return entries_in_lists(specs, options, "from");
}

Names unmatched_lists(const Setting& options, const HandedGenes& handed) {
  Names faults;
  for (const Setting& item : options.items) append(faults, unmatched_lists(item, handed));
  if (!options.is_map() || options.find("list") == nullptr || options.find("from") == nullptr ||
      !handed.contains(options.at("from").text))
    return faults;
  const std::string& wanted = options.at("list").text;
  Names lists;
  for (const GeneWeight& gene : handed.at(options.at("from").text)) lists.push_back(gene.list);
  if (std::ranges::none_of(lists, [&](const std::string& own) { return same_label(own, wanted); }))
    faults.push_back(fmt::format("{} has no gene in a list '{}'. {}", options.at("from").text, wanted,
                                 lists.empty() ? "It chose none." : suggest(wanted, distinct(lists))));
  return faults;
}

bool draws_genes(const OptionSpecs& specs, const Setting& options) {
  return !entries_in_lists(specs, options, "random").empty();
}

Setting settle_gene_lists(const OptionSpecs& specs, Setting options, const GeneListPlace& place) {
  for (const OptionSpec& spec : specs) {
    const Setting& given = options.at(spec.name);
    if (spec.kind != OptionKind::genes || position_of(spec.words, given.text)) continue;
    const Setting list = settled(given, place);
    if (list.items.empty()) given.fail("this selects no gene.");
    options.set(list);
  }
  return options;
}

std::optional<Setting> resolve_gene_lists(const OptionSpecs& specs, Setting options,
                                          const HandedGenes& handed, const Random& random) {
  bool waited = false;
  bool found = false;
  for (const OptionSpec& spec : specs) {
    const Setting& list = options.at(spec.name);
    if (spec.kind != OptionKind::genes || !waits_for_fit(list)) continue;
    const Names genes = genes_of(list, handed, random.child(spec.name));
    waited = true;
    found = found || !genes.empty();
    options.set(as_plain_list(genes, list));
  }
  return waited && !found ? std::nullopt : std::optional(std::move(options));
}

}  // namespace phenoproof
