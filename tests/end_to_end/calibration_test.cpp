#include "tests/calibration/calibration.hpp"

#include "tests/support/support.hpp"

// A small version of the table in docs/statistics.md. Its limits are those of a calibrated harness widened by
// three standard errors of 60 cohorts.

namespace phenoproof {
namespace {

bool is_calibrated_without_signal(bool leaky) {
  const Calibration found = calibrate({.cohorts = 60, .permutations = 19, .leaky = leaky});
  std::cout << found.describe() << '\n';
  return std::abs(found.mean_auc - 0.5) < 0.06 && found.rejections < 0.135 && found.coverage > 0.86 &&
         found.mean_width < 0.55;
}

TEST(SlowCalibration, WithoutASignalNothingIsFound) { EXPECT_TRUE(is_calibrated_without_signal(false)); }

TEST(SlowCalibration, ALeakyPipelineFails) { EXPECT_FALSE(is_calibrated_without_signal(true)); }

TEST(SlowCalibration, APlantedSignalIsFound) {
  const Calibration found = calibrate({.cohorts = 20, .permutations = 19, .effect = 2.5});
  EXPECT_GT(found.rejections, 0.8) << found.describe();
  EXPECT_GT(found.coverage, 0.8) << found.describe();
}

}  // namespace
}  // namespace phenoproof
