#include "harness/io/matrix_market.hpp"
#include "harness/io/tenx_folder.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

const std::string kMarketBanner = "%%MatrixMarket matrix coordinate integer general\n";

TEST(MatrixFolder, FilesArePairedByWhatTheirNamesAdd) {
  const Scratch folder;
  folder.write("GSE9_genes.tsv", "ENSG1\tA\nENSG2\tB\n");
  for (const std::string sample : {"P1", "P10"}) {
    folder.write("GSM_" + sample + ".matrix.mtx", kMarketBanner + "2 1 1\n2 1 " + sample.substr(1));
    folder.write("GSM_" + sample + "_barcodes.tsv", sample + "-1\n");
  }
  const MatrixFolder first(folder / "GSM_P1");
  EXPECT_EQ(first.sample(), "GSM_P1");
  const Dataset dataset = first.read();
  EXPECT_THAT(dataset.cells, ElementsAre("P1-1"));
  EXPECT_THAT(dataset.genes, ElementsAre("A", "B"));
  EXPECT_THAT(dataset.notes, ElementsAre(HasSubstr("GSE9_genes.tsv")));
  EXPECT_EQ(dense_from(Matrix(MatrixFolder(folder / "GSM_P10.").read().matrix)), (Dense{{0, 10}}));
  EXPECT_THAT(error_of([&] { MatrixFolder(folder.path()).read(); }), HasSubstr("several matrices"));

  remove(folder / "GSM_P1_barcodes.tsv");
  EXPECT_THAT(error_of([&] { MatrixFolder(folder / "GSM_P1").read(); }),
              HasSubstr("no list of its barcodes"));
}

TEST(MatrixFolder, AListThatWasEditedByHandReadsAlike) {
  const Scratch folder;
  folder.write("barcodes.tsv", "a, b\r\n");
  folder.write("matrix.mtx", kMarketBanner + "3 1 0\n");
  folder.write("features.tsv",
               "ENSG1,A,Gene Expression\nENSG2,\"B\",gene_expression\n\nT1,CD3,Antibody Capture");
  const Dataset dataset = MatrixFolder(folder.path()).read();
  EXPECT_THAT(dataset.cells, ElementsAre("a, b"));
  EXPECT_THAT(dataset.genes, ElementsAre("A", "B"));
}

TEST(MatrixFolder, FaultsAreNamedWithTheirLine) {
  const Scratch folder;
  const auto refusal = [&](const std::string& text) {
    return error_of([&] { read_matrix_market(folder.write("m.mtx", text), 3, 2); });
  };
  for (const std::string entry :
       {"3 1 1", "0 1 1", "1 1", "1 1 nan", "1 1 1,5", "1.5 1 1", "1 1 1 1", "1 1 1e99"})
    EXPECT_THAT(refusal(fmt::format("{}%\n2 3 2\n1 1 1\n{}", kMarketBanner, entry)),
                AllOf(HasSubstr("m.mtx:5:"), HasSubstr(entry)));
  EXPECT_THAT(refusal(kMarketBanner + "2 3 900000000000\n1 1 1\n"), HasSubstr("but holds 1."));
  EXPECT_THAT(refusal(kMarketBanner + "2 3 0\n1 1 1\n"), HasSubstr("but holds more."));
  EXPECT_THAT(refusal(kMarketBanner + "2 900000000000 1\n"), HasSubstr("2 features and 3 barcodes"));
  EXPECT_THAT(refusal("%%MatrixMarket matrix array real general\n"), HasSubstr("sparse matrix"));
}

TEST(MatrixFolder, EntriesSpanBlocks) {
  const Scratch folder;
  const Dense values = random_counts(700, 400, 0.9);
  std::string entries;
  for (size_t k = 0; k < size_t{700} * 400; ++k)
    entries += fmt::format("{} {} {}\n", k % 400 + 1, k / 400 + 1, values[k / 400][k % 400]);
  const std::string text = kMarketBanner + "400 700 280000\n" + entries;
  EXPECT_EQ(dense_from(Matrix(read_matrix_market(folder.write("m.mtx", text), 700, 400))), values);
  EXPECT_THAT(error_of([&] { read_matrix_market(folder.write("m.mtx", text + "x"), 700, 400); }),
              HasSubstr("m.mtx:280003:"));
}

}  // namespace
}  // namespace phenoproof
