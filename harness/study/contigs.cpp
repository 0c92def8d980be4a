#include "harness/study/contigs.hpp"

#include <cmath>

#include "harness/data/number_reader.hpp"
#include "harness/io/delimited.hpp"

namespace phenoproof {
namespace {

using SequenceByBarcode = std::map<std::string, std::string>;

void check_contig_words(const Column& column, const std::string& name, const Names& valid, const Path& path) {
  for (const std::string& level : column.levels()) {
    if (std::ranges::none_of(valid, [&](const auto& word) { return same_label(level, word); }))
      throw InputError("{}: column '{}' has '{}'. {}", path.string(), name, level, suggest(level, valid));
  }
}

// A cell with two beta chains has the one with more molecules, and in a tie the first by name.
SequenceByBarcode read_beta_chains(const Path& path) {
  const TextTable table = read_text_table(path);
  const Column& barcodes = table.at({"barcode"}, path);
  const Column& chains = table.at({"chain"}, path);
  const Column& sequences = table.at({"cdr3"}, path);
  const Column* const productive = table.find({"productive"});
  const Column* const umis = table.find({"umis"});
  check_contig_words(chains, "chain", {"TRA", "TRB", "TRG", "TRD", "IGH", "IGK", "IGL", "Multi", "None"},
                     path);
  if (productive != nullptr) check_contig_words(*productive, "productive", {"true", "false", "None"}, path);
  const std::vector<double> molecules = umis != nullptr ? numbers_in(*umis, path.string() + ": column 'umis'")
                                                        : std::vector<double>(barcodes.size());
  SequenceByBarcode best;
  for (const uint32_t row : order_by(barcodes.size(), [&](uint32_t i) {
         return std::pair(std::isnan(molecules[i]) ? 0 : -molecules[i], sequences.codes()[i]);
       })) {
    if (same_label(chains[row], "TRB") && !sequences.missing(row) && sequences[row] != "None" &&
        (productive == nullptr || same_label((*productive)[row], "true")))
      best.try_emplace(barcodes[row], sequences[row]);
  }
  return best;
}

// Bases repeat between libraries, so they tell cells apart only where the rest of every name is the same.
void check_one_library(const Names& names, const Setting& place) {
  std::map<std::string, std::string> example_by_rest;
  for (const std::string& name : names) {
    if (const std::string bases = bases_of(name); !bases.empty())
      example_by_rest.try_emplace(std::string(name).erase(name.find(bases), bases.size()), name);
  }
  if (example_by_rest.size() > 1)
    place.fail(
        "the table's barcodes are not the cells' names, and {} and {} look like cells of two libraries. Give "
        "the sequences as a column.",
        example_by_rest.begin()->second, example_by_rest.rbegin()->second);
}

Names look_up_sequences(const SequenceByBarcode& table, const Names& barcodes) {
  Names sequences;
  for (const std::string& barcode : barcodes)
    sequences.push_back(table.contains(barcode) ? table.at(barcode) : "");
  return sequences;
}

bool has_no_sequence(const Names& sequences) {
  return std::ranges::all_of(sequences, std::mem_fn(&std::string::empty));
}

// Seurat and anndata give each sample's barcodes a prefix or a suffix when they merge samples.
Names sequences_of_sample(const Setting& sample, Names cells, const SequenceByBarcode& table) {
  if (Names exact = look_up_sequences(table, cells); !has_no_sequence(exact)) return exact;
  for (std::string& cell : cells)
    cell.erase(0, cell.starts_with(sample.key + "_") ? sample.key.size() + 1 : 0);
  if (Names plain = look_up_sequences(table, cells); !has_no_sequence(plain)) return plain;
  Names barcodes;
  SequenceByBarcode by_bases;
  for (const auto& [barcode, sequence] : table) by_bases[bases_of(barcodes.emplace_back(barcode))] = sequence;
  by_bases.erase("");
  check_one_library(cells, sample);
  check_one_library(barcodes, sample);
  for (std::string& cell : cells) cell = bases_of(cell);
  return look_up_sequences(by_bases, cells);
}

}  // namespace

std::string bases_of(const std::string& name) {
  constexpr size_t shortest_barcode = 12;
  std::string longest;
  for (size_t begin = 0, end = 0; begin < name.size(); begin = end + 1) {
    end = std::min(name.find_first_not_of("ACGT", begin), name.size());
    if (end - begin >= std::max(shortest_barcode, longest.size() + 1))
      longest = name.substr(begin, end - begin);
  }
  return longest;
}

Column sequences_from_contigs(const Setting& contigs, const Cohort& cohort, InputFiles& files, Names& notes) {
  Names sequences = contigs.is_map() ? Names(cohort.cells.size())
                                     : look_up_sequences(read_beta_chains(files.find(contigs)), cohort.cells);
  const std::vector<Indices> by_sample =
      group_positions(cohort.samples.codes(), cohort.samples.levels().size());
  for (const Setting& sample : contigs.items) {
    const Indices& rows =
        by_sample[Setting::scalar("", sample.key, sample.where).as_choice(cohort.samples.levels())];
    const Names own =
        sequences_of_sample(sample, pick(cohort.cells, rows), read_beta_chains(files.find(sample)));
    if (has_no_sequence(own))
      notes.push_back(
          fmt::format("No cell of sample '{}' has a productive TRB contig in {}.", sample.key, sample.text));
    for (size_t i = 0; i < rows.size(); ++i) sequences[rows[i]] = own[i];
  }
  if (has_no_sequence(sequences))
    contigs.fail(
        "no productive TRB contig has the barcode of a cell of cohort '{}', such as {}. If the cells were "
        "renamed, give one table for each sample, or their sequences as a column.",
        cohort.name, list_some(cohort.cells, 2));
  return Column(sequences);
}

}  // namespace phenoproof
