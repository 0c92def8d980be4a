#include "harness/io/h5ad_reader.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

// What anndata reads from each file.
struct Known {
  std::string file;
  /// Of each value times its column's number from 1.
  double weighted_sum;
  std::string last_cell;
  std::string last_gene;
  std::string column = {};
  std::string last_value = {};
};

TEST(RealData, FilesOfManyWritersReadAsInAnndata) {
  REQUIRE_REAL_DATA();
  for (const Known& known : std::vector<Known>{
           {"anndataR_example", 242683.992, "Cell049", "Gene099", "leiden", "3"},
           {"archive_anndata0.7.0", 3028, "cell29", "gene19", "obs_cat", "T"},
           {"archive_anndata0.7.8", 3431, "cell29", "gene19", "obs_cat", "F"},
           {"mini_mat.anndata-v0.10.9", 52, "2", "4"},
           {"mini_mat.anndata-v0.7", 52, "2", "4"},
           {"mini_mat_int_64.anndata-v0.12.6", 5259, "4", "5"},
           {"scconvert_pbmc_demo", 174379021, "TTTGCATGCCTCAC", "HEMGN", "orig.ident", "pbmc3k"},
           {"wu2020_200_tcr", 291640043, "EN1_GTGTTAGTCTGTCTCG-1-5", "CYTB", "cluster_orig", "4.4-FOS"},
           {"zellkonverter_example_anndata0.7.4", 33329174.4, "Cell200", "Gene500", "louvain", "1"}}) {
    SCOPED_TRACE(known.file);
    const Dataset dataset = read_h5ad(real_data() / "formats/h5ad" / (known.file + ".h5ad"));
    double sum = 0;
    for (const std::vector<float>& row : dense_from(Matrix(dataset.matrix))) {
      for (size_t j = 0; j < row.size(); ++j) sum += row[j] * static_cast<double>(j + 1);
    }
    EXPECT_NEAR(sum / known.weighted_sum, 1, 1e-8);  // the figures above have nine digits
    EXPECT_EQ(dataset.cells.back(), known.last_cell);
    EXPECT_EQ(dataset.genes.back(), known.last_gene);
    if (known.column.empty()) continue;
    EXPECT_EQ(dataset.metadata.at(known.column)[dataset.cells.size() - 1], known.last_value);
  }
}

TEST(RealData, FilesThatCannotBeReadSayWhy) {
  REQUIRE_REAL_DATA();
  const auto refusal = [](const std::string& file) {
    return error_of([&] { read_h5ad(real_data() / "formats" / file); });
  };
  EXPECT_THAT(refusal("h5ad/archive_anndata0.11.4_no_X.h5ad"), HasSubstr("no matrix 'X'"));
  EXPECT_THAT(refusal("h5ad/pbmc68k_reduced_anndata0.6.h5ad"), HasSubstr("layout of anndata 0.6"));
  EXPECT_THAT(refusal("10x_h5/v3_chr21.h5"), HasSubstr("not an AnnData file"));
}

}  // namespace
}  // namespace phenoproof
