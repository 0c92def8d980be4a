
#include "harness/annotation/reference_correlation.hpp"
#include "harness/expression/gsva.hpp"
#include "harness/expression/pseudobulk.hpp"
#include "harness/expression/set_scores.hpp"
#include "harness/io/text_matrix.hpp"
#include "tests/support/expression.hpp"

namespace phenoproof {
namespace {

// Against the R packages on simulated cells; scores/make.R wrote the files.
class AgainstBioconductor : public testing::Test {
 protected:
  static Path recorded(const std::string& name) {
    return source_folder() / "tests/reference/scores" / (name + ".csv.gz");
  }

  static Dataset read_after(const std::string& name, std::ptrdiff_t labels) {
    return read_text_matrix(recorded(name), [&](const Names& header) {
      const Indices columns = all_indices(header.size());
      return Indices(columns.begin() + 1 + labels, columns.end());
    });
  }

  AgainstBioconductor() {
    for (uint32_t k = 0; k < sets.size(); ++k) {
      for (uint32_t gene = k; gene < cells.genes.size(); gene += k + 7) sets[k].push_back(gene);
    }
  }

  // The files hold 15 digits.
  static void expect_scores(const std::string& score, const SetScores& ours) {
    const std::vector<Record> theirs = read_records(recorded("samples"), {{"score", score}});
    for (size_t k = 0; k < ours.size(); ++k)
      EXPECT_LT(largest_difference(ours[k], numbers_of(theirs, fmt::format("set{}", k + 1))), 1e-9)
          << score << k;
  }

  Cells cells = cells_of(read_after("counts", 2));
  Profiles means = sample_profiles(cells, Pooling::mean, 1).values;
  GeneSets sets{6};
};

TEST_F(AgainstBioconductor, Markers) { expect_seurat_markers(cells, "state", recorded("markers"), 1.1); }

TEST_F(AgainstBioconductor, Gsva) {
  expect_scores("gsva",
                gsva(means, sets, learn_reference(means, ReferencePoints::all), {.ties = Ties::position}));
  const Profiles sums = sample_profiles(cells, Pooling::sum, 1).values;
  expect_scores("gsva_poisson",
                gsva(sums, sets, learn_reference(sums, ReferencePoints::all), {true, Ties::position}));
}

TEST_F(AgainstBioconductor, SsgseaAndZScores) {
  expect_scores("ssgsea", ssgsea(means, sets, Ties::position));
  expect_scores("zscore", combined_z_scores(means, sets, learn_reference(means, ReferencePoints::none)));
}

TEST_F(AgainstBioconductor, SingleR) {
  Dataset table = read_after("reference", 1);
  const LabelledReference reference{
      {table.genes}, Matrix(std::move(table.matrix)), table.metadata.at("type")};
  EXPECT_GE(share_agreeing(cells, annotate(cells, reference).as_column(), recorded("singler")), 0.99);
}

}  // namespace
}  // namespace phenoproof
