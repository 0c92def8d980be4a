#include "harness/expression/simulator.hpp"
#include "harness/io/csv_writer.hpp"
#include "harness/io/h5ad_writer.hpp"
#include "harness/io/hdf5.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

class Inspect : public testing::Test {
 protected:
  /// The keys of the printed study's cohort.
  Setting inspect(const std::string& arguments) {
    const CommandResult result = run_shell(folder_, "phenoproof inspect " + arguments + " > study.yaml");
    EXPECT_EQ(result.status, 0) << result.output;
    printed_ = read_file(folder_ / "study.yaml");
    return parse_yaml(printed_, "study.yaml").at("cohorts").at("main");
  }

  /// Runs it from another folder.
  void expect_study_runs(const std::string& options = "") const {
    const Scratch elsewhere;
    elsewhere.write("study.yaml", printed_);
    const CommandResult result = run_shell(elsewhere, "phenoproof run study.yaml " + options);
    EXPECT_EQ(result.status, 0) << printed_ << result.output;
  }

  static void expect_keys(const Setting& cohort, const std::string& keys) {
    const Setting wanted = parse_yaml(keys, "keys");
    for (const Setting& entry : wanted.entries())
      EXPECT_EQ(cohort.at(entry.key).canonical(), entry.canonical());
  }

  void write_matrix(const std::string& name, const Names& rows, const Names& columns,
                    const SparseRows& matrix) const {
    CsvWriter table;
    table.add("");
    for (const std::string& column : columns) table.add(column);
    table.end_row();
    const Dense values = dense_from(Matrix(matrix));
    for (size_t i = 0; i < rows.size(); ++i) {
      table.add(rows[i]);
      for (const float value : values[i]) table.add(value);
      table.end_row();
    }
    folder_.write(name, table.text());
  }

  Scratch folder_;
  std::string printed_;
  Dataset cells_ =
      simulate_cohort({.patients = 6, .cells = 120, .genes = 100, .depth = 100, .responder_share = 0.5});
};

TEST_F(Inspect, SeesTheGenesThatFollowRowNumbers) {
  folder_.write("counts.csv", ",gene,a,b,c,d\n0,CD3E,1,0,2,5\n1,IL7R,0,3,4,0\n2,GZMB,7,1,0,2\n");
  folder_.write("cells.csv", ",cell,sample,response\n0,d,s1,R\n1,c,s1,R\n2,b,s2,NR\n3,a,s2,NR\n");
  const Setting cohort = inspect("counts.csv --metadata cells.csv");
  expect_keys(cohort, "{rows: genes, sample: sample}");
  EXPECT_THAT(printed_, AllOf(HasSubstr("4 cells"), HasSubstr("3 genes, such as GZMB")));
}

TEST_F(Inspect, ListsAFolderOfSamplesAsFiles) {
  std::string sheet = "sample,response\n";
  for (int i = 0; i < 6; ++i) {
    const std::string sample = fmt::format("GSM{}", i);
    folder_.write(
        sample + "_matrix.mtx",
        fmt::format("%%MatrixMarket matrix coordinate integer general\n3 2 3\n1 1 {}\n2 2 4\n3 2 1\n",
                    i + 1));
    folder_.write(sample + "_barcodes.tsv", "AAAC-1\nAAAG-1\n");
    folder_.write(sample + "_features.tsv", "CD3E\nIL7R\nGZMB\n");
    sheet += sample + (i % 2 == 0 ? ",R\n" : ",NR\n");
  }
  folder_.write("samples.csv", sheet);
  EXPECT_THAT(inspect(". --metadata samples.csv").at("files").text, testing::EndsWith("/*.mtx*"));
  EXPECT_THAT(printed_, HasSubstr("12 cells"));
  expect_study_runs("--set 'methods={random: {}}' --set 'perturbations={}'");
}

TEST_F(Inspect, PrintsAStudyThatRunsOnASimulatedFile) {
  write_h5ad(folder_ / "cells.h5ad", cells_);
  expect_keys(inspect("cells.h5ad"),
              "{sample: sample, patient: patient, values: counts, cell_type: cell_type, outcome: {column: "
              "response, positive: R, negative: NR}}");
  EXPECT_THAT(printed_,
              AllOf(HasSubstr("120 cells"), HasSubstr("100 genes"), HasSubstr("check the positive class")));
  expect_study_runs();
}

TEST_F(Inspect, TakesTheColumnsThatTheUserNames) {
  write_h5ad(folder_ / "cells.h5ad", cells_);
  expect_keys(inspect("cells.h5ad --outcome months --sample patient"),
              "{sample: patient, outcome: {time: months, event: died}}");
  expect_study_runs();
  EXPECT_THAT(run_shell(folder_, "phenoproof inspect cells.h5ad --outcome respons").output,
              HasSubstr("The nearest is 'response'"));
}

TEST_F(Inspect, SaysWhatIsLackingAndTakesItFromTables) {
  std::string by_cell = "barcode,Biopsy ID\n";
  std::string by_sample = "Biopsy ID,donor,best response\n";
  for (size_t i = 0; i < cells_.cells.size(); ++i) by_cell += fmt::format("{},b{}\n", cells_.cells[i], i % 8);
  for (size_t i = 0; i < 8; ++i)
    by_sample += fmt::format("b{},d{},{}\n", i, i, Names{"CR", "PD", "PR", "SD"}[i % 4]);
  folder_.write("cells.csv", by_cell);
  folder_.write("samples.csv", by_sample);
  write_matrix("by_cell.csv", cells_.cells, cells_.genes, cells_.matrix);
  write_matrix("by_gene.csv", cells_.genes, cells_.cells, cells_.matrix.transposed());
  for (const auto& [file, rows] : Record{{"by_cell.csv", "rows: cells"}, {"by_gene.csv", "rows: genes"}}) {
    expect_keys(inspect(file), "{sample: FILL_IN, " + rows + "}");
    EXPECT_THAT(printed_,
                AllOf(HasSubstr("Each cell's sample."), HasSubstr("An outcome."), HasSubstr("--metadata")));
    expect_keys(inspect(file + " --metadata cells.csv --metadata samples.csv"),
                "{sample: Biopsy ID, patient: donor, outcome: {column: best response, positive: [CR, PR], "
                "negative: [PD, SD]}, " +
                    rows + "}");
    expect_study_runs();
  }
}

TEST_F(Inspect, SeparatesFeaturesFromMetadataAndKeepsNamesAsText) {
  const Names classes{"null", "a: b # \x1b]0;\\ \u009b é"};
  std::string table = "id,\"[B], *x\",age,T,response\n";
  for (size_t i = 0; i < 8; ++i)
    table += fmt::format("s{},0.{},{},0.{},{}\n", i, i, 50 + i, 9 - i, classes[i % 2]);
  folder_.write("it's #1.csv", table);
  const Setting cohort = inspect("\"it's #1.csv\"");
  expect_keys(cohort, "{values: features, features: ['[B], *x', T]}");
  EXPECT_THAT((Names{cohort.at("outcome").at("positive").text, cohort.at("outcome").at("negative").text}),
              classes);
  EXPECT_THAT(printed_, AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\u009b")), HasSubstr("arbitrary")));
  expect_study_runs();
}

TEST_F(Inspect, PassesOverScaledValuesForCounts) {
  const Hdf5Object file = Hdf5Object::create(folder_ / "layers.h5ad");
  file.add_group("obs").add_dataset("_index", Names{"a", "b"});
  file.add_group("var").add_dataset("_index", Names{"A", "B"});
  file.add_dataset("X", std::vector<float>{-0.7F, 0.7F, 0.7F, -0.7F}, {2, 2});
  file.add_group("layers").add_dataset("counts", std::vector<int32_t>{0, 7, 3, 1}, {2, 2});
  file.save();
  expect_keys(inspect("layers.h5ad"), "{matrix: layers/counts, values: counts}");
  EXPECT_THAT(printed_, HasSubstr("decimals from -0.7 to 0.7"));
}

TEST_F(Inspect, GuessesRightOnRealCohorts) {
  REQUIRE_REAL_DATA();
  const auto bulk = [](const std::string& name) {
    return fmt::format("{0}/expression.csv.gz --metadata {0}/clinical.csv.gz",
                       (real_data() / "bulk" / name).string());
  };
  for (const auto& [arguments, keys] :
       Record{{real_data() / "single-cell/ifnb_pbmc_kang/kang.h5ad",
               "{patient: donor, outcome: {column: condition, positive: stim, negative: ctrl}}"},
              {real_data() / "single-cell/melanoma_sade_feldman/all_cells_10pcs.h5ad",
               "{values: features, outcome: {column: condition, positive: R, negative: NR}}"},
              {bulk("hugo-melanoma"),
               "{rows: genes, values: log2, outcome: {column: response, positive: R, negative: NR}}"},
              {bulk("gse27150-liver"), "{missing: mean, outcome: {time: os_months, event: os_event}}"}}) {
    expect_keys(inspect(arguments), keys);
    expect_study_runs("--dry-run");
  }
}

TEST_F(Inspect, TakesEveryKindOfInput) {
  REQUIRE_REAL_DATA();
  for (const auto& [file, keys] :
       Record{{"10x_h5/v3_rna_adt_GSE164378.h5", "{matrix: Gene Expression, values: counts}"},
              {"10x_mtx/v3_chr21/", "{values: counts, sample: FILL_IN}"},
              {"loom/scconvert_pbmc_demo.loom", "{cell_type: seurat_annotations}"},
              {"h5ad/pbmc68k_reduced_anndata0.6.h5ad", "{matrix: raw, values: log, cell_type: bulk_labels}"}})
    expect_keys(inspect((real_data() / "formats" / file).string()), keys);
}

}  // namespace
}  // namespace phenoproof
