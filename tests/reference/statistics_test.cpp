#include <sstream>

#include "harness/evaluation/association_tests.hpp"
#include "harness/evaluation/findings.hpp"
#include "harness/numerics/correlation.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "harness/numerics/roc.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

class AgainstR : public testing::TestWithParam<std::string> {
 protected:
  AgainstR() {
    for (const Record& row :
         read_records(source_folder() / "tests/reference/statistics.csv", {{"case", GetParam()}})) {
      std::istringstream numbers(row.at("values"));
      for (double number = 0; numbers >> number;) recorded[row.at("name")].push_back(number);
    }
    for (const double value : recorded.at("truth")) positive.push_back(value == 1);
  }

  void expect(const std::string& name, double ours, double relative = 1e-9) const {
    EXPECT_NEAR(ours / recorded.at(name).at(0), 1, relative) << name;
  }

  std::map<std::string, Numbers> recorded;
  std::vector<bool> positive;
};

TEST_P(AgainstR, AucAndDeLong) {
  const RankedScores a(recorded["a"], positive);
  const RankedScores b(recorded["b"], positive);
  const Indices patients = all_indices(positive.size());
  expect("auc", a.auc());
  expect("delong_variance", delong_variance(a.influences(), positive, patients));
  expect("delong_p",
         normal_finding(a.auc() - b.auc(),
                        delong_variance(differences(a.influences(), b.influences()), positive, patients), 0)
             .p);
}

TEST_P(AgainstR, RankTests) {
  const auto side = [&](bool wanted) {
    return pick(recorded["a"],
                indices_where(positive.size(), [&](size_t i) { return positive[i] == wanted; }));
  };
  expect("rank_sum_p", rank_sum_p(side(true), side(false)));
  expect("signed_rank_p", signed_rank_p(differences(recorded["a"], recorded["b"])));
  expect("rank_sum_greater", rank_sum_p(side(true), side(false), Sides::greater));
  expect("rank_sum_less", rank_sum_p(side(false), side(true), Sides::greater));
  const Numbers rises = differences(recorded["a"], recorded["b"]);
  expect("signed_rank_greater", signed_rank_p(rises, Sides::greater));
  expect("signed_rank_less", signed_rank_p(differences(recorded["b"], recorded["a"]), Sides::greater));
  expect("uncorrected_greater", uncorrected_signed_rank_p(rises, Sides::greater));
  expect("mood_p", mood_median_p(side(true), side(false)));
  expect("spearman", spearman(recorded["a"], recorded["b"]));
}

TEST_P(AgainstR, Adjustments) {
  EXPECT_THAT(adjust_p_values(recorded["p"], Adjustment::holm),
              Pointwise(DoubleNear(1e-12), recorded["holm"]));
  EXPECT_THAT(adjust_p_values(recorded["p"], Adjustment::benjamini_hochberg),
              Pointwise(DoubleNear(1e-12), recorded["benjamini_hochberg"]));
}

TEST_P(AgainstR, AdjustedLogisticModel) {
  const Finding finding =
      test_adjusted({recorded["a"], recorded["b"]}, recorded["truth"], all_indices(positive.size()), 1);
  expect("odds_ratio", finding.value);
  expect("odds_ratio_p", finding.p, 1e-6);  // glm takes its variance from the iteration before the last
}

INSTANTIATE_TEST_SUITE_P(Cases, AgainstR, testing::Values("small", "small_tied", "large", "large_tied"));

}  // namespace
}  // namespace phenoproof
