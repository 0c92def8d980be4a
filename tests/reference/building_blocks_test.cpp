#include <cmath>

#include "harness/expression/quantile_scores.hpp"
#include "harness/io/delimited.hpp"
#include "harness/numerics/canonical_correlation.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

// Patients' mean profiles, which stand in for cells in the recorded values.
struct NaturalKillerProfiles {
  NaturalKillerProfiles() {
    DelimitedReader reader(real_data() / "timep/input/expressedGenes_Tumor_NK.space.cells.csv");
    patients.assign(reader.header().begin() + 1, reader.header().end());
    while (reader.next()) {
      position[std::string(reader.fields()[0])] = static_cast<uint32_t>(genes.size());
      Numbers& gene = genes.emplace_back();
      for (size_t i = 1; i <= patients.size(); ++i) gene.push_back(*parse_number(reader.fields()[i]));
    }
  }

  Names patients;
  std::vector<Numbers> genes;
  std::map<std::string, uint32_t> position;
};

void expect_building_block(const Numbers& found, const std::string& column, bool any_sign = false) {
  const Numbers expected =
      numbers_of(read_records(expected_outputs() / "manascore/building_blocks.csv"), column);
  ASSERT_EQ(found.size(), expected.size());
  const double sign = any_sign && found[0] * expected[0] < 0 ? -1 : 1;
  for (size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(sign * found[i] / expected[i], 1, 1e-6) << column;
}

TEST(BuildingBlocks, QuantileScoresMatchLimma) {
  REQUIRE_REAL_DATA();
  const NaturalKillerProfiles data;
  std::vector<Profile> rows(data.patients.size());
  for (size_t j = 0; j < data.genes.size(); ++j) {
    for (size_t i = 0; i < rows.size(); ++i) rows[i].add(j, data.genes[j][i]);
  }
  const Profiles profiles(rows, data.genes.size());
  for (const std::string gene : {"CXCL13", "ENTPD1", "IL7R"})
    expect_building_block(quantile_scores(profiles, {data.position.at(gene)})[0], "qn_" + gene);
}

TEST(BuildingBlocks, ComponentsAndCanonicalCorrelationsMatchR) {
  REQUIRE_REAL_DATA();
  const NaturalKillerProfiles data;
  const auto components = leading_two_components(data.genes);
  expect_building_block(components[0], "pc1", true);
  expect_building_block(components[1], "pc2", true);

  std::map<std::string, Numbers> covariates;
  for (const std::string& patient : data.patients) {
    const Record record =
        read_records(real_data() / "timep/input/PBMC_clinical_info.csv", {{"patient_id", patient}}).at(0);
    covariates["HPV"].push_back(record.at("hpv_status") == "HPV_positive" ? 1 : 0);
    covariates["Age"].push_back(std::stod(record.at("Age")));
  }
  for (const auto& [name, covariate] : covariates) {
    const auto expected =
        read_records(expected_outputs() / "manascore/canonical_correlation.csv", {{"covariate", name}});
    const CanonicalTest test = canonical_correlation(components, covariate, 10'000, Random(hash_of(name)));
    EXPECT_NEAR(test.correlation, numbers_of(expected, "canonical_correlation").at(0), 1e-8);
    EXPECT_NEAR(test.p, numbers_of(expected, "permutation_p").at(0), 0.015);
  }
}

}  // namespace
}  // namespace phenoproof
