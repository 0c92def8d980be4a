#include "harness/io/h5ad_reader.hpp"
#include "harness/io/tenx_folder.hpp"
#include "tests/support/hdf5_files.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

std::string study_of(const std::string& cohort) {
  return "study: s\ncohorts:\n  c: {outcome: {column: response, positive: R}, " + cohort +
         "}\nmethods: {gene: {use: signature, up: [A]}}\n";
}

// The simulator's cohort as a folder for each sample, or as one with GEO's prefixes.
void write_matrix_folders(const Scratch& folder, const Dataset& data, const std::string& pattern) {
  const Column& samples = data.metadata.at("sample");
  const std::vector<Indices> groups = group_positions(samples.codes(), samples.levels().size());
  for (const Indices& cells : groups) {
    const std::string prefix = fmt::format(fmt::runtime(pattern), samples[cells[0]]);
    create_directories((folder / prefix).parent_path());
    std::string entries;
    std::string barcodes;
    std::string genes;
    SparseRow row;
    for (size_t i = 0; i < cells.size(); ++i) {
      barcodes += data.cells[cells[i]] + "\n";
      data.matrix.read(cells[i], row);
      for (size_t k = 0; k < row.size(); ++k)
        entries += fmt::format("{} {} {}\n", row.columns[k] + 1, i + 1, row.values[k]);
    }
    for (const std::string& gene : data.genes) genes += gene + "\n";
    folder.write(prefix + "barcodes.tsv", barcodes);
    folder.write(prefix + "genes.tsv", genes);
    folder.write(prefix + "matrix.mtx",
                 fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n{}", data.genes.size(),
                             cells.size(), std::ranges::count(entries, '\n'), entries));
  }
}

class FittedOnFile : public testing::Test {
 protected:
  void SetUp() override {
    folder.write("study.yaml", kSmallStudy);
    expect_done(
        "phenoproof simulate --out in.h5ad --patients 6 --cells 300 --genes 150 && phenoproof run study.yaml "
        "--out out "
        "--set cohorts.first.simulate=none --set cohorts.first.path=in.h5ad");
    input = read_h5ad(folder / "in.h5ad");
  }

  void expect_done(const std::string& command) const {
    const CommandResult result = run_shell(folder, command);
    EXPECT_EQ(result.status, 0) << command << "\n" << result.output;
  }

  void expect_written_back(const std::string& file, const std::string& table,
                           const std::string& prefix) const {
    const Dataset written = read_h5ad(folder / file);
    const Column cells(written.cells);
    EXPECT_EQ(written.genes, input.genes);
    EXPECT_EQ(dense_from(Matrix(written.matrix).select_rows(cells.rows_of(Column(input.cells)))),
              dense_from(Matrix(input.matrix)));
    const std::vector<Record> rows = read_records(folder / table);
    ASSERT_EQ(rows.size(), input.cells.size());
    for (const Record& row : rows) {
      const size_t cell = *position_of(written.cells, row.at("cell"));
      EXPECT_EQ(written.metadata.at(prefix + "label")[cell], row.at("label"));
      // The table rounds.
      for (const std::string number : {"score", "confidence"})
        EXPECT_NEAR(std::stod(written.metadata.at(prefix + number)[cell]), std::stod(row.at(number)), 1e-4);
    }
  }

  Scratch folder;
  Dataset input;
};

TEST_F(FittedOnFile, ResultsAreWrittenBackButNeverOverAFile) {
  const std::string before = read_file(folder / "in.h5ad");
  expect_done(
      "phenoproof export out --h5ad run.h5ad && phenoproof predict out in.h5ad --out new --h5ad new.h5ad");
  expect_written_back("run.h5ad", "out/cells.csv.gz", "pencil_train_");
  expect_written_back("new.h5ad", "new/cells.csv.gz", "pencil_");
  expect_done("phenoproof predict out new.h5ad --out again --h5ad again.h5ad");
  EXPECT_TRUE(read_h5ad(folder / "again.h5ad").metadata.contains("pencil_label_2"));
  const CommandResult over = run_shell(folder, "phenoproof export out --h5ad in.h5ad");
  EXPECT_EQ(over.status, 2);
  EXPECT_EQ(read_file(folder / "in.h5ad"), before);
}

TEST_F(FittedOnFile, AFullDiskLeavesNoH5ad) {
  const size_t blocks = file_size(folder / "in.h5ad") / 512;
  for (const std::string& command :
       {fmt::format("ulimit -f {} && phenoproof export out --h5ad full/a.h5ad", blocks + 2),
        std::string("ulimit -f 40 && phenoproof simulate --cells 300 --out full/b.h5ad")}) {
    const CommandResult result = run_shell(folder, command);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.output, testing::MatchesRegex("error: cannot write [^\n]*File too large\n"));
    EXPECT_TRUE(is_empty(folder / "full"));
  }
}

TEST_F(FittedOnFile, MatrixFoldersAreReadByPatternAndSheet) {
  write_matrix_folders(folder, input, "geo/{}_");
  write_matrix_folders(folder, input, "runs/{}/outs/filtered_feature_bc_matrix/");
  expect_done("gzip geo/*");
  std::string cells = "cell,donor,response\n";
  for (size_t i = 0; i < input.cells.size(); ++i)
    cells += input.cells[i] + "," + input.metadata.at("patient")[i] + "," + input.metadata.at("response")[i] +
             "\n";
  folder.write("cells.csv", cells);
  std::string sheet = "path,file\n";
  for (const std::string& sample : input.metadata.at("sample").levels())
    sheet += fmt::format("geo/{0}_,{0}\n", sample);
  folder.write("sheet.csv", sheet);
  for (const std::string files :
       {"geo/*", "runs/*/outs/filtered_feature_bc_matrix", "{sheet: sheet.csv, path: path}"}) {
    expect_done(
        fmt::format("rm -rf many many.h5ad && phenoproof run study.yaml --out many --set "
                    "'cohorts.first={{files: {}, metadata: cells.csv, "
                    "sample: file, patient: donor, outcome: {{column: response, positive: R}}}}' && "
                    "phenoproof export many --h5ad many.h5ad",
                    files));
    EXPECT_EQ(read_file(folder / "many/samples.csv"), read_file(folder / "out/samples.csv"));
    EXPECT_THAT(read_file(folder / "many/provenance.json"), HasSubstr("barcodes.tsv"));
    expect_written_back("many.h5ad", "many/cells.csv.gz", "pencil_train_");
  }
}

TEST(MatrixChoice, ScaledValuesAreNotLoggedAndRawIsOffered) {
  const Scratch folder;
  write_nodes(folder / "a.h5ad", {{"obs/_index", text_node({"c1", "c2"})},
                                  {"obs/response", text_node({"R", "NR"})},
                                  {"var/_index", text_node({"A"})},
                                  {"X", {{-1.5, 1.5}, {}, {2, 1}}},
                                  {"raw/var/_index", text_node({"B", "A"})},
                                  {"raw/X", {{1, 2, 3, 4}, {}, {2, 2}}}});
  const std::string path = "path: " + (folder / "a.h5ad").string();
  EXPECT_THAT(refusal_of(study_of(path + ", values: counts")),
              AllOf(HasSubstr("from -1.5 to 1.5"), HasSubstr("one of: raw")));
}

TEST(MatrixChoice, XIsUsedUnlessAnotherIsNamedAndTheReportSaysWhich) {
  const Scratch folder;
  write_nodes(folder / "a.h5ad", {{"obs/_index", text_node({"c1", "c2"})},
                                  {"obs/response", text_node({"R", "NR"})},
                                  {"var/_index", text_node({"A", "B"})},
                                  {"X", {{0.7, 0, 1.1, 2.5}, {}, {2, 2}}},
                                  {"raw/var/_index", text_node({"B", "C", "A"})},
                                  {"raw/X", {{0, 2, 1, 11, 0, 2}, {}, {2, 3}}}});
  const auto notes = [&](const std::string& keys) {
    folder.write("s.yaml", study_of("path: a.h5ad, " + keys));
    return run_shell(folder, "phenoproof run s.yaml --dry-run").output;
  };
  EXPECT_THAT(notes("values: log"), HasSubstr("2 genes from a.h5ad (X); values taken as log"));
  EXPECT_THAT(notes("matrix: raw"), HasSubstr("3 genes from a.h5ad (raw); values taken as counts"));
  EXPECT_THAT(notes("matrix: layers/counts"), HasSubstr("no matrix 'layers/counts'"));
}

TEST(SlowDamage, ABrokenHeapOfTextEndsWithOneMessage) {
  const Scratch folder;
  write_nodes(folder / "a.h5ad", {{"obs/_index", text_node({"c1", "c2"})}, {"X", {{1}}}});
  folder.write("s.yaml", study_of("path: bad.h5ad"));
  const std::string bytes = read_file(folder / "a.h5ad");
  // The heap's first entry, after its 16 bytes of heading: one of no size, then one that is far too long.
  for (const std::string& entry :
       {std::string(16, '\0'), std::string("\1\0\0\0\0\0\0\0\0\0\0\x70\0\0\0\0", 16)}) {
    folder.write("bad.h5ad", std::string(bytes).replace(bytes.find("GCOL") + 16, 16, entry));
    const CommandResult result = run_shell(folder, "phenoproof run s.yaml --dry-run");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.output,
                testing::MatchesRegex("error: [^\n]*bad.h5ad: /obs/_index: [^\n]*damaged[^\n]*\n"));
  }
}

// 100,000 is the first number that R writes as 1e+05.
TEST(SlowSeurat, TheLinesOfTheMessageExportAnObject) {
  const Scratch folder;
  if (run_shell(folder, "Rscript -e 'library(SeuratObject)'").status != 0)
    GTEST_SKIP() << "R's SeuratObject is not installed.";
  folder.write("make.R", R"(library(SeuratObject)
counts <- Matrix::Matrix(c(1, 0, 100000, 0, 2, 5, 3, 0, 0, 0, 7, 1), 3, sparse = TRUE, dimnames = list(c("A", "B", "C"), c("w-1", "x-1", "y-1", "z-1")))
object <- CreateSeuratObject(counts)
object$response <- factor(c("R", "NR", "R", "NR"))
if (packageVersion("SeuratObject") >= "5") object[["RNA"]] <- split(object[["RNA"]], object$response)
saveRDS(object, 'my "first".rds')
another <- 1
save(another, object, file = "second.RData")
)");
  ASSERT_EQ(run_shell(folder, "Rscript make.R").status, 0);
  for (const std::string file : {"my \"first\".rds", "second.RData"}) {
    folder.write("s.yaml", study_of("path: '" + file + "'"));
    const auto [status, message] = run_shell(folder, "phenoproof run s.yaml --dry-run");
    ASSERT_EQ(status, 2);
    ASSERT_THAT(message, HasSubstr("local({"));
    const size_t start = message.find("local({");
    folder.write("export.R", message.substr(start, message.find("Then give") - start));
    const CommandResult exported = run_shell(folder, "Rscript export.R");
    ASSERT_EQ(exported.status, 0) << exported.output;
    const Names keys = split_words(message.substr(message.find("  path: ")), "\n");
    EXPECT_EQ(dense_from(Matrix(MatrixFolder(folder / keys[0].substr(6)).read().matrix)),
              (Dense{{1, 0, 1e5}, {0, 2, 5}, {3, 0, 0}, {0, 7, 1}}));
    EXPECT_EQ(read_records(folder / keys[1].substr(10), {{"", "x-1"}}).at(0).at("response"), "NR");
    folder.write("s.yaml", study_of(keys[0] + ", " + keys[1]));
    EXPECT_THAT(run_shell(folder, "phenoproof run s.yaml --dry-run").output, HasSubstr("4 rows by 3 genes"));
  }
}

}  // namespace
}  // namespace phenoproof
