#include <cmath>

#include "methods/manascore/reactive_cells.hpp"
#include "tests/support/support.hpp"

namespace phenoproof {
namespace {

using enum Call;

// Fifty scores close around each place.
Numbers scores_around(const Numbers& places) {
  Numbers scores;
  for (const double place : places) {
    for (int i = 0; i < 50; ++i) scores.push_back(place + 0.001 * (i - 25));
  }
  return scores;
}

TEST(ReactiveCells, TheCutoffIsTheLastTrough) {
  const TroughCutoff found = last_trough(scores_around({0.1, 0.5, 0.9}));
  EXPECT_EQ(found.troughs, 2U);
  EXPECT_NEAR(found.cutoff, 0.7, 0.01);
  EXPECT_TRUE(std::isnan(last_trough({0.3, 0.3, 0.3}).cutoff));
}

TEST(ReactiveCells, AreHighInEveryViewByTheirOwnPatientsCutoff) {
  Indices patients;
  for (const uint32_t patient : Indices{0, 0, 0, 0, 1, 1, 2}) append(patients, Indices(50, patient));
  const HighCells found = call_high_cells({scores_around({0.1, 0.1, 0.4, 0.4, 0.6, 0.9, 0.9}),
                                           scores_around({0.1, 0.4, 0.1, 0.4, 0.6, 0.9, 0.9})},
                                          patients);
  EXPECT_THAT(pick(found.calls, {0, 50, 100, 150, 200, 250, 300}),
              ElementsAre(low, low, low, high, low, high, unknown));
}

TEST(ReactiveCells, ACloneIsCalledWhole) {
  EXPECT_THAT(call_clones({high, high, low, high, low, high, unknown}, {0, 0, 0, 1, 1, kAbsent, 2}, 2),
              ElementsAre(high, high, high, low, low, unknown, unknown));
}

}  // namespace
}  // namespace phenoproof
