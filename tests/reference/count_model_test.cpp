#include "harness/numerics/count_model.hpp"

#include <cmath>

#include "harness/core/parallel.hpp"
#include "harness/numerics/multiplicity.hpp"
#include "tests/support/expression.hpp"

namespace phenoproof {
namespace {

using testing::Field;
using testing::IsNan;

// One for each value of a column, which together repeat the intercept.
std::vector<Numbers> indicators_of(const std::vector<Record>& rows, const std::string& column) {
  std::map<std::string, Numbers> by_value;
  for (size_t i = 0; i < rows.size(); ++i)
    by_value.try_emplace(rows[i].at(column), rows.size()).first->second[i] = 1;
  std::vector<Numbers> indicators;
  for (const auto& [value, indicator] : by_value) indicators.push_back(indicator);
  return indicators;
}

Numbers field_of(const std::vector<CountTest>& tests, double CountTest::* field) {
  Numbers values;
  for (const CountTest& test : tests) values.push_back(test.*field);
  return values;
}

// edgeR stops a fit when the deviance changes by a millionth, which leaves about a thousandth in a
// coefficient.
void expect_edger(const std::vector<CountTest>& tests, const Numbers& changes, const Numbers& p_values) {
  Numbers log_ratios = field_of(tests, &CountTest::p);
  for (size_t i = 0; i < tests.size(); ++i) log_ratios[i] = std::log(log_ratios[i] / p_values.at(i));
  const double worst_change = largest_difference(field_of(tests, &CountTest::log2_fold_change), changes);
  const double worst_p = largest_difference(log_ratios, Numbers(p_values.size()));
  std::cout << "log2 fold change within " << worst_change << ", log p within " << worst_p << '\n';
  EXPECT_LT(worst_change, 1e-3);
  EXPECT_LT(worst_p, 1e-3);
}

class CountsAgainstEdgeR : public testing::TestWithParam<std::string> {
 protected:
  CountsAgainstEdgeR() {
    for (const Record& row : table("counts")) {
      Numbers& feature = counts.emplace_back();
      while (feature.size() < samples.size())
        feature.push_back(std::stod(row.at(fmt::format("X{}", feature.size() + 1))));
    }
  }
  static std::vector<Record> table(const std::string& name, Record wanted = {}) {
    wanted["case"] = GetParam();
    return read_records(source_folder() / "tests/reference/counts" / (name + ".csv.gz"), wanted);
  }
  Indices seen() const {
    return indices_where(counts.size(), [&](size_t i) { return mean(counts[i]) > 0; });
  }
  std::vector<CountTest> tested(const std::string& design) const {
    std::vector<Numbers> predictors{numbers_of(samples, "treated")};
    if (design == "paired") append(predictors, indicators_of(samples, "patient"));
    if (design == "aged") predictors.push_back(numbers_of(samples, "age"));
    Numbers sizes = numbers_of(samples, "size");
    for (size_t i = 0; i < sizes.size(); ++i) sizes[i] *= std::stod(samples[i].at("factor"));
    return pick(quasi_likelihood_test(counts, sizes, predictors), seen());
  }

  std::vector<Record> samples = table("samples");
  std::vector<Numbers> counts;
};

TEST_P(CountsAgainstEdgeR, Factors) {
  EXPECT_LT(
      largest_difference(tmm_factors(counts, numbers_of(samples, "size")), numbers_of(samples, "factor")),
      1e-12);
}

TEST_P(CountsAgainstEdgeR, Tests) {
  for (const std::string design : {"plain", "paired", "aged"}) {
    const auto theirs = pick(table("tests", {{"design", design}}), seen());
    expect_edger(tested(design), numbers_of(theirs, "change"), numbers_of(theirs, "p"));
  }
}

TEST_P(CountsAgainstEdgeR, ThreadsDoNotMatter) {
  set_thread_count(1);
  const Numbers alone = field_of(tested("paired"), &CountTest::p);
  set_thread_count(3);
  EXPECT_EQ(field_of(tested("paired"), &CountTest::p), alone);
  set_thread_count(0);
}

INSTANTIATE_TEST_SUITE_P(Simulated, CountsAgainstEdgeR, testing::Values("varied", "even", "few"));

TEST(CountModel, UntestableFeaturesAreMissing) {
  const std::vector<Numbers> counts{{0, 0, 0, 0}, {3, 9, 20, 41}, {5, 2, 7, 4}};
  const Numbers sizes(4, 100);
  const Numbers group{0, 0, 1, 1};
  const auto missing = AllOf(Field(&CountTest::p, IsNan()), Field(&CountTest::log2_fold_change, IsNan()));
  EXPECT_THAT(quasi_likelihood_test(counts, sizes, {group}),
              ElementsAre(missing, Not(missing), Not(missing)));
  EXPECT_THAT(quasi_likelihood_test(counts, sizes, {group, {1, 0, 0, 0}, {0, 0, 1, 0}}), Each(missing));
  EXPECT_THAT(quasi_likelihood_test(counts, sizes, {group, {2, 2, 5, 5}}), Each(missing));
  EXPECT_THAT(quasi_likelihood_test({counts[0]}, sizes, {group}), ElementsAre(missing));
  EXPECT_THAT(tmm_factors({counts[0]}, sizes), Each(1));
  EXPECT_THAT(error_of([&] { quasi_likelihood_test(counts, {9, 0, 9, 9}, {group}); }),
              HasSubstr("total count of 0"));
}

TEST(CountModel, AWildCountAmongZerosIsStillTested) {
  const std::vector<Numbers> counts{
      {1e6, 0, 1, 1, 0, 0, 0, 0}, {0, 2, 0, 0, 1, 0, 9e5, 0}, {1, 0, 0, 4, 0, 0, 0, 7e5}};
  const auto tests = quasi_likelihood_test(counts, Numbers(8, 2e6),
                                           {{0, 1, 0, 1, 0, 1, 0, 1}, {1, -2, 0.2, 0, 0.1, -4, 4, -3}});
  EXPECT_THAT(field_of(tests, &CountTest::p), Each(AllOf(testing::Gt(0), testing::Le(1))));
}

TEST(CountModel, FindsTheTypesThatDifferBetweenBloodAndTumour) {
  REQUIRE_REAL_DATA();
  const Path folder = expected_outputs() / "blood-to-tumour";
  const auto samples = read_records(folder / "cell_counts_recovered.csv");
  for (const std::string design : {"unpaired", "paired"}) {
    const auto theirs = read_records(folder / "differential_abundance.csv", {{"design", design}});
    std::vector<Numbers> counts;
    for (const Record& row : theirs) counts.push_back(numbers_of(samples, row.at("cell_type")));
    std::vector<Numbers> predictors{indicators_of(samples, "compartment").at(1)};
    if (design == "paired") append(predictors, indicators_of(samples, "patient"));
    const auto tests = quasi_likelihood_test(counts, numbers_of(samples, "total"), predictors);
    expect_edger(tests, numbers_of(theirs, "log2fc_tumour_vs_blood"), numbers_of(theirs, "p"));
    const Numbers q = adjust_p_values(field_of(tests, &CountTest::p), Adjustment::benjamini_hochberg);
    for (size_t i = 0; i < q.size(); ++i) EXPECT_EQ(q[i] < 0.05, std::stod(theirs[i].at("q")) < 0.05);
  }
}

}  // namespace
}  // namespace phenoproof
