#include <hwy/targets.h>

#include <regex>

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

TEST(SlowSameBytes, WithAvx2AsWithAvx512) {
  const std::string of_cells = R"(
cohorts:
  cohort:
    simulate: {patients: 12, cells: 900, genes: 400, responder_share: 0.5}
    sample: sample
    patient: patient
    outcome: {column: response, positive: R}
    prepare: [{cluster: {components: 50, batch: sex}}, {annotate: {into: guessed}}]
methods:
  pencil: {variable_genes: 100, warm_up_steps: 50, steps: 45}
  pencil_stable: {}
  pseudobulk_logistic: {}
  markers: {use: marker_signature, cells_from: pencil_stable}
  by_cell: {use: marker_signature, score: ucell}
cross_validation: {folds: 2}
replicates: 1
bootstrap: 100
)";
  const std::string chains =
      std::regex_replace(read_file(source_folder() / "configs/chains.yaml"), std::regex("chains.gmt"),
                         (source_folder() / "configs/chains.gmt").string());
  for (const std::string& study : {of_cells, chains}) {
    const StudyRun widest(study, {"replicates=1"});
    // On a machine without AVX-512 this changes nothing. Older targets lack fused multiply-add.
    hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
    const StudyRun narrower(study, {"replicates=1"});
    hwy::DisableTargets(0);
    EXPECT_NE(widest.status(), ExitStatus::steps_failed);
    expect_same_results(widest.out(), narrower.out());
  }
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
