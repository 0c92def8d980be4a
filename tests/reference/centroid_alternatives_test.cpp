#include "methods/centroid/alternatives.hpp"

#include "tests/reference/two_groups/fixture.hpp"

namespace phenoproof::centroid {
namespace {

class CentroidAlternatives : public testing::Test {
 protected:
  CentroidAlternatives() {
    for (Numbers& gene : training_) gene.resize(24);
    for (size_t i = 0; i < 24; ++i) positive_.push_back(samples_.at(i).at("positive") == "1");
  }

  void expect_e1071() const {
    // libsvm stops at 0.001, but takes the same steps here as there.
    EXPECT_THAT(svm_scores(fit_svm(training_, positive_), genes_),
                Pointwise(DoubleNear(1e-6), numbers_of(samples_, "svm")));
    EXPECT_THAT(naive_bayes_scores(fit_naive_bayes(training_, positive_), genes_),
                Pointwise(DoubleNear(1e-10), numbers_of(samples_, "bayes")));
  }

  std::vector<Record> samples_ = two_groups_table("samples");
  std::vector<Numbers> genes_ = two_groups_genes();
  std::vector<Numbers> training_ = genes_;
  std::vector<bool> positive_;
};

TEST_F(CentroidAlternatives, MatchE1071AndClass) {
  expect_e1071();
  EXPECT_THAT(nearest_neighbour_scores(fit_nearest_neighbours(training_, positive_, 5), genes_),
              Pointwise(DoubleNear(1e-14), numbers_of(samples_, "neighbours")));
}

TEST_F(CentroidAlternatives, IgnoreAGeneThatWasConstant) {
  training_.emplace_back(positive_.size(), 0.1);
  genes_.push_back(genes_[0]);
  expect_e1071();
}

TEST_F(CentroidAlternatives, SvmFollowsThePositiveClassWhicheverIsFirst) {
  Numbers expected = svm_scores(fit_svm(training_, positive_), genes_);
  for (double& score : expected) score = -score;
  positive_.flip();
  EXPECT_EQ(svm_scores(fit_svm(training_, positive_), genes_), expected);
}

TEST_F(CentroidAlternatives, RefuseOneClassOrOtherGenes) {
  EXPECT_THAT(error_of([&] { fit_svm(training_, std::vector<bool>(24)); }), HasSubstr("0 and 24 samples"));
  genes_.pop_back();
  EXPECT_THAT(error_of([&] { svm_scores(fit_svm(training_, positive_), genes_); }), HasSubstr("damaged"));
}

TEST(CentroidNeighbours, ShareTiedPlaces) {
  const auto score = [](const Numbers& gene, const std::vector<bool>& positive, size_t count) {
    return nearest_neighbour_scores(fit_nearest_neighbours({gene}, positive, count), {{0}})[0];
  };
  EXPECT_DOUBLE_EQ(score({0, 1, -1, 1, 5}, {true, true, false, false, true}, 2), (1 + 1.0 / 3) / 2);
  EXPECT_DOUBLE_EQ(score({5, 1, -1, 1, 0}, {true, false, false, true, true}, 2), (1 + 1.0 / 3) / 2);
  EXPECT_EQ(score({1, 2}, {true, false}, 9), 0.5);
}

}  // namespace
}  // namespace phenoproof::centroid
