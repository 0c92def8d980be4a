#include "harness/core/random.hpp"
#include "harness/expression/simulator.hpp"
#include "harness/io/csv_writer.hpp"
#include "harness/io/h5ad_writer.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

const std::string kStudy = R"(
cohorts:
  cohort: {path: cohort.h5ad, sample: sample, patient: patient, outcome: {column: response, positive: R}}
methods:
  pencil: {variable_genes: 50, warm_up_steps: 100, steps: 25}
cross_validation: {folds: 2}
perturbations:
  gene_order: [random]
  annotation: {loose: {keep: {annotation_loose: CD8 T}}}
replicates: 2
bootstrap: 300
)";

// Genes in rows, with genes, cells and metadata rows each in an order of their own.
void write_shuffled_tables(const Dataset& dataset, const Scratch& folder) {
  Random random(hash_of("shuffle"));
  const Indices cells = random.permutation(dataset.cells.size());
  const Dense values = dense_from(Matrix(dataset.matrix));
  CsvWriter counts;
  counts.add("gene");
  for (const uint32_t cell : cells) counts.add(dataset.cells[cell]);
  counts.end_row();
  for (const uint32_t gene : random.permutation(dataset.genes.size())) {
    counts.add(dataset.genes[gene]);
    for (const uint32_t cell : cells) counts.add(values[cell][gene]);
    counts.end_row();
  }
  folder.write("counts.csv", counts.text());
  CsvWriter metadata;
  metadata.row("cell", "sample", "patient", "response", "annotation_loose");
  for (const uint32_t cell : random.permutation(cells.size())) {
    const auto field = [&](const std::string& name) { return dataset.metadata.at(name)[cell]; };
    metadata.row(dataset.cells[cell], field("sample"), field("patient"), field("response"),
                 field("annotation_loose"));
  }
  folder.write("cells.csv", metadata.text());
}

TEST(SameBytes, WhateverTheThreadsTheFormatOrTheOrderOfTheFile) {
  const Scratch folder;
  const Dataset dataset =
      simulate_cohort({.patients = 8, .cells = 1100, .genes = 120, .depth = 200, .effect = 3});
  write_h5ad(folder / "cohort.h5ad", dataset);
  write_shuffled_tables(dataset, folder);
  folder.write("study.yaml", kStudy);
  const auto run = [&](const std::string& out, const std::string& options) {
    const CommandResult result =
        run_shell(folder, fmt::format("phenoproof run study.yaml --out {} {}", out, options));
    EXPECT_EQ(result.status, 0) << result.output;
    return folder / out;
  };
  const Path reference = run("one", "--threads 1");
  ASSERT_THAT(
      read_records(reference / "metrics.csv", {{"metric", "auc"}, {"split", "cv"}, {"status", "degenerate"}}),
      IsEmpty());
  expect_same_results(reference, run("two", "--threads 2"));
  expect_same_results(reference, run("seven", "--threads 7"));
  expect_same_results(reference, run("two", ""));
  // The summary names the file that was read.
  expect_same_results(
      reference, run("text", "--set cohorts.cohort.path=counts.csv --set cohorts.cohort.metadata=cells.csv"),
      {"summary.md", "report.html"});
}

}  // namespace
}  // namespace phenoproof
