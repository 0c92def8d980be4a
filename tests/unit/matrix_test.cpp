#include "harness/core/parallel.hpp"
#include "harness/core/random.hpp"
#include "harness/data/row_sorter.hpp"
#include "harness/numerics/places.hpp"
#include "harness/numerics/tiled_matrix.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

TEST(SparseRows, ReorderingSumsRepeatsAndDropsZeros) {
  SparseRows matrix(3);
  matrix.append({{2, 0, 2, 1}, {1, 5, 2, 0}});
  matrix.append({{1}, {7}});
  matrix.reorder_columns({2, 0, 1});
  EXPECT_EQ(matrix.stored(), 3U);
  EXPECT_EQ(dense_from(Matrix(matrix)), (Dense{{3, 5, 0}, {0, 0, 7}}));
}

TEST(SparseRows, TransposesPastSixteenBits) {
  SparseRows wide(70'000);
  wide.append({{69'999, 3}, {1, 2}});
  SparseRow row;
  wide.transposed().transposed().read(0, row);
  EXPECT_THAT(row.columns, ElementsAre(3, 69'999));
  EXPECT_THAT(row.values, ElementsAre(2, 1));
}

TEST(Matrix, ViewsCompose) {
  const Matrix matrix(sparse_from({{1, 0, 2}, {0, 3, 4}, {5, 6, 0}}));
  EXPECT_EQ(dense_from(matrix.select_rows({2, 0}).select_columns({2, kAbsent, 0})),
            (Dense{{0, 0, 5}, {2, 0, 1}}));
}

class TiledProduct : public testing::TestWithParam<std::tuple<size_t, double, int>> {};

// Whole numbers make every order of summing exact.
TEST_P(TiledProduct, EqualsTheNaiveProduct) {
  const auto [width, density, threads] = GetParam();
  set_thread_count(threads);
  const Dense sparse = random_counts(TiledMatrix::kBlockRows + 5, TiledMatrix::kTileColumns + 9, density);
  const Dense weights = random_counts(sparse[0].size(), width, 0.9);
  FloatMatrix dense(weights.size(), width);
  for (size_t k = 0; k < weights.size(); ++k) std::ranges::copy(weights[k], dense.row(k));
  FloatMatrix product(sparse.size(), width);
  std::fill_n(product.row(0), product.rows() * product.width(), -1.0F);
  TiledMatrix(sparse_from(sparse)).multiply(dense, product);
  for (size_t i = 0; i < sparse.size(); ++i) {
    std::vector<float> expected(width);
    for (size_t k = 0; k < weights.size(); ++k) {
      for (size_t j = 0; j < width && sparse[i][k] != 0; ++j) expected[j] += sparse[i][k] * weights[k][j];
    }
    ASSERT_EQ(std::vector(product.row(i), product.row(i) + width), expected) << "row " << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Shapes, TiledProduct,
                         testing::Values(std::tuple(2, 1.0, 1), std::tuple(48, 0.002, 3),
                                         std::tuple(56, 0.1, 1), std::tuple(200, 0.1, 3)));

TEST(RowSorter, SumsAndSortsAsAMapDoes) {
  Random random(hash_of(1));
  RowSorter sorter(200);
  for (size_t size = 0; size < 300; size += 7) {
    SparseRow row;
    std::map<uint32_t, float> sums;
    while (row.size() < size) {
      row.add(random.below(200), static_cast<float>(random.below(5)) - 2);
      sums[row.columns.back()] += row.values.back();
    }
    SparseRow expected;
    for (const auto& [column, sum] : sums) {
      if (sum != 0) expected.add(column, sum);
    }
    const SparseRow& sorted = sorter.sorted(row);
    EXPECT_EQ(sorted.columns, expected.columns);
    EXPECT_EQ(sorted.values, expected.values);
  }
}

// Few wanted values are counted by passes, and more by a search.
TEST(Places, AreTheCountsOfLargerAndEqualValues) {
  Random random(hash_of(2));
  Numbers values(103);
  for (double& value : values) value = static_cast<double>(random.below(12)) - 3;
  Numbers with_zeros = values;
  with_zeros.resize(values.size() + 20);
  for (Numbers wanted{0}; wanted.size() < 12; wanted.push_back(values[wanted.size()])) {
    const std::vector<Place> places = places_among(values, 20, wanted);
    for (size_t k = 0; k < wanted.size(); ++k) {
      const auto [above, tied] = places[k];
      EXPECT_EQ(above, std::ranges::count_if(with_zeros, [&](double value) { return value > wanted[k]; }));
      EXPECT_EQ(tied, std::ranges::count(with_zeros, wanted[k]));
    }
  }
}

}  // namespace
}  // namespace phenoproof
