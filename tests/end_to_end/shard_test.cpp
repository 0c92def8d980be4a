#include <fmt/format.h>

#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

class Shards : public testing::Test {
 protected:
  void SetUp() override {
    folder_.write("it's a study.yaml",
                  kSmallStudy + "permutations: 4\nperturbations: {subsample_cells: [0.5]}\n");
    ASSERT_EQ(run("--out local").status, 0);
  }

  std::string command(const std::string& more) const {
    return "phenoproof run \"it's a study.yaml\" --set replicates=2 --set 'cross_validation={folds: 3}' "
           "--set 'methods.derived={use: marker_signature, cells_from: pencil}' " +
           more;
  }
  CommandResult run(const std::string& more) const { return run_shell(folder_, command(more)); }
  // Of a run's "12 fits to run".
  static double fits_of(const CommandResult& result) {
    const size_t end = result.output.rfind(" fit", result.output.find(" to run"));
    return std::stod(result.output.substr(result.output.rfind('\n', end) + 1));
  }

  Scratch folder_;
};

TEST_F(Shards, ShareTheWorkAndGiveTheSameBytes) {
  const double whole = fits_of(run("--out unused --dry-run"));
  double planned = 0;
  for (int shard = 1; shard <= 3; ++shard) {
    const double own = fits_of(run(fmt::format("--out unused --dry-run --shard {}/3", shard)));
    EXPECT_NEAR(own, whole / 3, whole / 10);
    planned += own;
    ASSERT_EQ(run(fmt::format("--out shared --shard {}/3", shard)).status, 0);
  }
  EXPECT_LE(planned, 1.1 * whole);
  EXPECT_FALSE(exists(folder_ / "shared/metrics.csv"));
  EXPECT_EQ(fits_of(run("--out shared --shard 2/3")), 0);
  EXPECT_EQ(fits_of(run("--out shared")), 0);
  expect_same_results(folder_ / "local", folder_ / "shared");
}

TEST_F(Shards, ALostOneIsMadeUpByTheLastRun) {
  ASSERT_EQ(run("--out shared --shard 1/2").status, 0);
  EXPECT_GT(fits_of(run("--out shared")), 0);
  expect_same_results(folder_ / "local", folder_ / "shared");
  for (const std::string wrong : {"0/2", "3/2", "2", "a/b"})
    EXPECT_EQ(run("--out shared --shard " + wrong).status, 2) << wrong;
}

using SlowShards = Shards;

TEST_F(SlowShards, RunOnARealSlurm) {
  if (run_shell(folder_, "PATH=$PATH:/usr/sbin; command -v slurmctld slurmd munged && [ $(id -u) = 0 ]")
          .status != 0)
    GTEST_SKIP() << "Slurm is not installed, or this is not root.";
  folder_.write("submit.sh", command("--out cluster --slurm 3"));
  const CommandResult result =
      run_shell(folder_, fmt::format("'{}' sh submit.sh", (source_folder() / "tests/with-slurm").string()));
  ASSERT_EQ(result.status, 0) << result.output;
  EXPECT_THAT(read_file(folder_ / "cluster/.phenoproof/slurm/report.log"), HasSubstr("\n0 fits to run"));
  expect_same_results(folder_ / "local", folder_ / "cluster");
}

}  // namespace
}  // namespace phenoproof
