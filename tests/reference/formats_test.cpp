#include <zlib.h>

#include <cmath>
#include <set>

#include "harness/data/number_reader.hpp"
#include "harness/io/input_kind.hpp"
#include "harness/io/loom_reader.hpp"
#include "harness/io/tenx_folder.hpp"
#include "harness/io/tenx_reader.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

Dataset read_format(const Path& path, const std::string& matrix) {
  const InputKind kind = kind_of_input(path);
  if (kind == InputKind::matrix_folder) return MatrixFolder(path).read(matrix);
  if (kind == InputKind::tenx_h5) return read_tenx(path, matrix);
  return kind == InputKind::loom ? read_loom(path, {matrix}) : read_h5ad(path, {matrix});
}

template <class Values>
uLong with_bytes(uLong crc, const Values& values) {
  return crc32_z(crc, reinterpret_cast<const Bytef*>(values.data()), values.size() * sizeof(values[0]));
}

// As formats/digests.py has it.
uLong digest_part(const Dataset& dataset, const std::string& part, const std::string& name) {
  uLong crc = 0;
  if (part == "values") {
    const Matrix matrix(dataset.matrix);
    for (size_t i = 0; i < matrix.rows(); ++i) crc = with_bytes(crc, matrix.dense_row(i));
  } else if (part == "numbers") {
    const std::vector<double> numbers = numbers_in(dataset.metadata.at(name), name);
    crc = with_bytes(crc, std::vector<float>(numbers.begin(), numbers.end()));
  } else if (part == "labels") {
    for (size_t i = 0; i < dataset.cells.size(); ++i)
      crc = with_bytes(crc, dataset.metadata.at(name)[i] + "\n");
  } else {
    for (const std::string& text : part == "cells" ? dataset.cells : dataset.genes)
      crc = with_bytes(crc, text + "\n");
  }
  return crc;
}

TEST(RealData, EveryFormatReadsAsInAnndataAndScanpy) {
  REQUIRE_REAL_DATA();
  const Path folder = real_data() / "formats";
  std::set<Path> seen{folder / "h5ad/archive_anndata0.11.4_no_X.h5ad"};
  Dataset dataset;
  for (const Record& row : read_records(source_folder() / "tests/reference/formats/digests.csv")) {
    const Path path = *seen.insert(folder / row.at("file")).first;
    if (row.at("part") == "values") dataset = read_format(path, row.at("matrix"));
    EXPECT_EQ(std::to_string(digest_part(dataset, row.at("part"), row.at("column"))), row.at("crc32"))
        << testing::PrintToString(row);
  }
  for (const char* const kind : {"h5ad", "10x_h5", "10x_mtx", "loom"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder / kind))
      EXPECT_THAT(seen, Contains(entry.path()));
  }
}

TEST(RealData, FilesThatCannotBeReadSayWhy) {
  REQUIRE_REAL_DATA();
  const auto refusal = [](const std::string& file, const std::string& matrix) {
    return error_of([&] { read_format(real_data() / "formats" / file, matrix); });
  };
  EXPECT_THAT(refusal("h5ad/archive_anndata0.11.4_no_X.h5ad", "X"), HasSubstr("no matrix 'X'"));
  EXPECT_THAT(refusal("h5ad/archive_anndata0.7.8.h5ad", "obsm/df"), HasSubstr("/obsm/df/"));
  EXPECT_THAT(refusal("10x_h5/v2_multiple_genomes.h5", ""), HasSubstr("another_genome, hg19_chr21"));
  EXPECT_THAT(refusal("10x_h5/v3_chr21.h5", "raw"), HasSubstr("Valid: Gene Expression"));
}

TEST(RealData, MatricesAreListed) {
  REQUIRE_REAL_DATA();
  const auto matrices = [](const std::string& file) { return list_matrices(real_data() / "formats" / file); };
  EXPECT_THAT(matrices("h5ad/pbmc68k_reduced_anndata0.6.h5ad"),
              ElementsAre("X", "raw", "obsm/X_pca", "obsm/X_umap"));
  EXPECT_THAT(matrices("10x_h5/v2_multiple_genomes.h5"), ElementsAre("another_genome", "hg19_chr21"));
  EXPECT_THAT(matrices("10x_mtx/v3_two_feature_types"), ElementsAre("Gene Expression", "Antibody Capture"));
  EXPECT_THAT(matrices("loom/scconvert_pbmc_demo.loom"), ElementsAre("X", "layers/counts"));
}

}  // namespace
}  // namespace phenoproof
