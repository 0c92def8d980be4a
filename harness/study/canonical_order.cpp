#include "harness/study/canonical_order.hpp"

#include "harness/core/error.hpp"
#include "harness/core/name_order.hpp"
#include "harness/core/unicode.hpp"

namespace phenoproof {
namespace {

Names repeats_among(const Names& sorted) {
  Names repeats;
  for (size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i] == sorted[i - 1] && !sorted[i].empty()) repeats.push_back(sorted[i]);
  }
  return distinct(repeats);
}

Names repeated(const Names& names) { return repeats_among(pick(names, order_of_names(names))); }

// Namesakes are told apart by their values, since their position must not matter.
void rename_namesakes(Names& genes, const SparseRows& matrix, const Indices& cell_order) {
  std::vector<double> totals(genes.size());
  std::vector<Hasher> contents(genes.size());
  const Names repeats = repeated(genes);
  const Indices namesakes =
      indices_where(genes.size(), [&](size_t j) { return std::ranges::binary_search(repeats, genes[j]); });
  const Indices position = invert(namesakes, genes.size());
  SparseRow row;
  for (size_t cell = 0; cell < cell_order.size(); ++cell) {
    matrix.read(cell_order[cell], row);
    for (size_t k = 0; k < row.size(); ++k) {
      if (position[row.columns[k]] == kAbsent || row.values[k] == 0) continue;
      totals[row.columns[k]] += row.values[k];
      contents[row.columns[k]].add(cell).add(row.values[k]);
    }
  }
  const Indices order = order_by(namesakes.size(), [&](uint32_t i) {
    return std::pair(-totals[namesakes[i]], contents[namesakes[i]].digest());
  });
  std::map<std::string, size_t> seen;
  for (const uint32_t gene : pick(namesakes, order)) {
    const size_t copy = ++seen[genes[gene]];
    if (copy > 1) genes[gene] += fmt::format("#{}", copy);
  }
}

// 2-Sep, Sep-02 or 2024-09-02, which a spreadsheet makes of SEPT2.
bool looks_like_date(const std::string& gene) {
  static const Names months{"feb", "mar", "apr", "sep", "oct", "nov", "dec"};
  const Names parts = split_words(lower_case(gene), "-/");
  const auto is_number = [](const std::string& part) { return parse_number(part).has_value(); };
  if (parts.size() == 3) return std::ranges::all_of(parts, is_number);
  // Oct-4 is how some write a real gene.
  return parts.size() == 2 &&
         ((is_number(parts[0]) && position_of(months, parts[1])) ||
          (position_of(months, parts[0]) && is_number(parts[1]) && parts[1].size() == 2));
}

void note_dates(const Names& genes, Names& notes) {
  const Indices dates = indices_where(genes.size(), [&](size_t j) { return looks_like_date(genes[j]); });
  if (dates.empty()) return;
  notes.push_back(
      fmt::format("A spreadsheet seems to have turned {} into dates ({}). They are kept as they are and "
                  "match no gene list, "
                  "since 1-Mar could be MARC1 or MARCH1.",
                  count_of(dates.size(), "gene name"), list_some(distinct(pick(genes, dates)))));
}

}  // namespace

Cohort in_canonical_order(Dataset dataset, const std::string& source, Names& notes) {
  if (dataset.cells.empty() || dataset.genes.empty()) {
    throw InputError("{}: it has {} and {}.", source, count_of(dataset.cells.size(), "cell"),
                     count_of(dataset.genes.size(), "gene"));
  }
  for (Names* names : {&dataset.cells, &dataset.genes}) {
    for (std::string& name : *names) name = tidied(name);
  }
  note_dates(dataset.genes, notes);
  if (position_of(dataset.cells, "") || position_of(dataset.genes, ""))
    throw InputError("{}: a column has no name.", source);
  const Indices cell_order = order_of_names(dataset.cells);
  Cohort cohort;
  cohort.cells = pick(dataset.cells, cell_order);
  if (const Names repeats = repeats_among(cohort.cells); !repeats.empty()) {
    throw InputError(
        "{}: cell names must be unique, but these repeat: {}. Add each cell's sample to its name, or use "
        "anndata's obs_names_make_unique().",
        source, list_some(repeats));
  }

  if (const Names repeats = repeated(dataset.genes); !repeats.empty()) {
    rename_namesakes(dataset.genes, dataset.matrix, cell_order);
    notes.push_back(
        fmt::format("Repeated gene names ({}) are kept apart: the copy with the highest total keeps the "
                    "name, and the next is NAME#2.",
                    list_some(repeats)));
  }
  if (!repeated(dataset.other_names).empty())
    rename_namesakes(dataset.other_names, dataset.matrix, cell_order);
  const Indices gene_order = order_of(dataset.genes);
  dataset.matrix.reorder_columns(gene_order);

  cohort.stored_per_cell =
      static_cast<double>(dataset.matrix.stored()) / static_cast<double>(dataset.cells.size());
  cohort.matrix = rows_in_order(std::move(dataset.matrix), cell_order);
  cohort.genes = pick(dataset.genes, gene_order);
  cohort.file_rows = cell_order;
  cohort.file_order = invert(gene_order, gene_order.size());
  if (!dataset.other_names.empty()) cohort.other_names = pick(dataset.other_names, gene_order);
  if (!dataset.biotypes.empty()) cohort.biotypes = pick(dataset.biotypes, gene_order);
  if (!dataset.embedding.empty()) cohort.embedding = pick(dataset.embedding, cell_order);
  cohort.embedding_name = dataset.embedding_name;
  for (const auto& [name, column] : dataset.metadata) cohort.metadata[name] = column.select(cell_order);
  return cohort;
}

}  // namespace phenoproof
