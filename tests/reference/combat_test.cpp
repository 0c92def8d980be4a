#include "harness/numerics/combat.hpp"

#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

// Each case has a gene that is constant in one batch, and one that is constant in all.
TEST(Combat, MatchesSva) {
  for (const char* name : {"plain", "lone_sample"}) {
    std::vector<Numbers> values(20);
    Numbers batches;
    const auto records = read_records(source_folder() / "tests/reference/combat.csv", {{"case", name}});
    for (const Record& record : records) {
      values.at(std::stoul(record.at("gene"))).push_back(std::stod(record.at("value")));
      if (record.at("gene") == "0") batches.push_back(std::stod(record.at("batch")));
    }
    ASSERT_THAT(batches, Not(IsEmpty()));
    Numbers adjusted;
    for (const Numbers& gene : combat(values, {batches.begin(), batches.end()})) append(adjusted, gene);
    EXPECT_THAT(adjusted, Pointwise(DoubleNear(1e-10), numbers_of(records, "adjusted"))) << name;
  }
}

TEST(Combat, ChangesNothingWhereItCannotLearn) {
  const std::vector<Numbers> values{{1, 2, 4, 8}, {3, 1, 7, 2}};
  EXPECT_EQ(combat(values, {4, 4, 4, 4}), values);
  EXPECT_EQ(combat(values, {0, 1, 2, 3}), values);
  EXPECT_THAT(combat({values[0]}, {0, 0, 1, 1}), ElementsAre(values[0]));
}

// The priors then have no spread.
TEST(Combat, RemovesAShiftThatAllGenesShare) {
  for (const Numbers& gene : combat({{1, 3, 11, 13}, {1, 3, 11, 13}}, {0, 0, 1, 1}))
    EXPECT_THAT(differences({gene[0], gene[1]}, {gene[2], gene[3]}), Each(DoubleNear(0, 1e-12)));
}

}  // namespace
}  // namespace phenoproof
