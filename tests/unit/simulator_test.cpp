#include "harness/expression/simulator.hpp"

#include <cmath>

#include "harness/expression/moments.hpp"
#include "harness/numerics/correlation.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

Indices cells_with(const Dataset& data, const std::string& column, const std::string& value) {
  return indices_where(data.cells.size(), [&](size_t i) { return data.metadata.at(column)[i] == value; });
}

double share_of_state(const Dataset& data, const std::string& response, const std::string& state) {
  const Indices cells = cells_with(data, "response", response);
  const auto count =
      std::ranges::count_if(cells, [&](uint32_t i) { return data.metadata.at("state")[i] == state; });
  return static_cast<double>(count) / static_cast<double>(cells.size());
}

Numbers gene_means(const Dataset& data, const Indices& cells) {
  return column_moments(Matrix(data.matrix).select_rows(cells)).means;
}

TEST(Simulator, OnlyThePlantedStatesFollowTheOutcome) {
  const Dataset data =
      simulate_cohort({.patients = 100, .cells = 20'000, .genes = 100, .depth = 50, .effect = 2});
  EXPECT_EQ(data.cells.size(), 20'000U);
  EXPECT_EQ(data.metadata.at("sample").levels().size(), 200U);
  const auto log_ratio = [&](const std::string& state) {
    return std::log(share_of_state(data, "R", state) / share_of_state(data, "NR", state));
  };
  // Patients and sampling give each ratio a standard error of about 0.08.
  EXPECT_NEAR(log_ratio("memory"), 2, 0.3);
  EXPECT_NEAR(log_ratio("exhausted"), -2, 0.3);
  EXPECT_NEAR(log_ratio("effector"), 0, 0.3);
  EXPECT_EQ(cells_with(data, "truth", "R"), cells_with(data, "state", "memory"));
}

TEST(Simulator, MarkersMarkAndAnnotationsErr) {
  const Dataset data = simulate_cohort({.cells = 2000, .genes = 300});
  const size_t marker = *position_of(data.genes, "CD8A");
  const Indices cd8 = cells_with(data, "cell_type", "CD8 T");
  EXPECT_GT(gene_means(data, cd8)[marker], 10 * gene_means(data, cells_with(data, "cell_type", "B"))[marker]);
  EXPECT_LT(cells_with(data, "annotation_strict", "CD8 T").size(), cd8.size());
  EXPECT_GT(cells_with(data, "annotation_loose", "CD8 T").size(), cd8.size());
  EXPECT_NE(cells_with(data, "annotation_noisy", "CD8 T"), cd8);
}

TEST(Simulator, AnotherCohortSharesTheBiologyAndNoPatient) {
  const Dataset first = simulate_cohort({.cells = 500, .genes = 300});
  const Dataset second = simulate_cohort({.cohort = 2, .cells = 500, .genes = 300});
  const Dataset unrelated = simulate_cohort({.seed = 2, .cells = 500, .genes = 300});
  const Indices all = all_indices(500);
  EXPECT_GT(spearman(gene_means(first, all), gene_means(second, all)), 0.95);
  EXPECT_LT(spearman(gene_means(first, all), gene_means(unrelated, all)), 0.3);
  EXPECT_THAT(second.metadata.at("patient").levels(), Not(Contains(first.metadata.at("patient")[0])));
}

}  // namespace
}  // namespace phenoproof
