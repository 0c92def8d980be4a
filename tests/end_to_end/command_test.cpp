#include <fmt/format.h>

#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

// Scores a sample by its mean of the first gene, and records what it was shown.
const std::string kMeanScript = R"sh(set -e
echo "$1" >> calls
cp -r "$2" "seen-$1-$$"
if [ "$1" = fit ]; then mkdir "$2/model/deep"; printf 'a\000b' > "$2/model/deep/bytes"; echo fitted; exit; fi
[ "$(od -An -tx1 "$2/model/deep/bytes")" = " 61 00 62" ]
cd "$2"
awk -F'[, ]' 'FILENAME == "matrix.mtx" { if (FNR > 2 && $2 == 1) value["r" $1] = $3; next }
  FNR > 1 { sum[$2] += value[$1]; n[$2]++ }
  END { print "sample,score"; for (s in n) printf "%s,%.9f\n", s, sum[s] / n[s] }' matrix.mtx rows.csv > out/samples.csv
)sh";

class OwnProgram : public testing::Test {
 protected:
  void SetUp() override {
    folder_.write("mine.sh", kMeanScript);
    std::string table = "id,x,y,response,site\n";
    for (int i = 10; i < 34; ++i)
      table += fmt::format("{0}_{1},{1}.5,1,{0},\"a \"\"b\"\"\"\n", i < 22 ? "NR" : "R", i);
    folder_.write("table.csv", table);
    folder_.write(
        "study.yaml",
        R"(cohorts: {all: {path: table.csv, features: [x, y], values: features, outcome: {column: response, positive: R}}}
methods: {mine: {use: command, run: [sh, mine.sh], input: {values: given, columns: [site]}, options: {alpha: 0.5, kind: "007"}}}
cross_validation: {folds: 2}
replicates: 2
bootstrap: 0
)");
  }

  CommandResult run(const std::string& more = "") const {
    return run_shell(folder_, "phenoproof run study.yaml --out out " + more);
  }
  size_t calls() const { return split_words(read_file(folder_ / "calls"), "\n").size(); }

  Scratch folder_;
};

TEST_F(OwnProgram, IsScoredByNameAndNeverSeesWhatGivesTheOutcomeAway) {
  ASSERT_EQ(run().status, 0);
  EXPECT_EQ(
      numbers_of(read_records(folder_ / "out/samples.csv", {{"sample", "R_30"}, {"split", "cv"}}), "score"),
      std::vector(2, 30.5));
  EXPECT_EQ(read_file(folder_ / "out/logs/mine.log"), "fitted\n");
  EXPECT_THAT(read_file(folder_ / "out/summary.md"), HasSubstr("the seed had no effect"));
  EXPECT_EQ(run_shell(folder_, "head -qn1 seen-predict-*/rows.csv | sort -u").output,
            "row,sample,patient,\"site\"\n");
  EXPECT_EQ(run_shell(folder_, "grep -rl 'R_' seen-*").output, "");
  // The names sort by outcome, and the rows must not.
  EXPECT_GT(split_words(
                run_shell(folder_, "cut -d, -f4 $(ls -S seen-fit-*/rows.csv | head -1) | uniq").output, "\n")
                .size(),
            6U);
  EXPECT_THAT(run_shell(folder_, "cat seen-fit-*/request.json").output,
              AllOf(HasSubstr("\"alpha\": 0.5"), HasSubstr("\"kind\": \"007\"")));
  ASSERT_EQ(run_shell(folder_, "phenoproof predict out table.csv --out new --run-programs").status, 0);
  EXPECT_EQ(numbers_of(read_records(folder_ / "new/samples.csv", {{"sample", "NR_11"}}), "score").at(0),
            11.5);
  EXPECT_THAT(run_shell(folder_, "phenoproof predict out table.csv --out new").output,
              HasSubstr("--run-programs"));
}

TEST_F(OwnProgram, IsRefittedOnlyWhenItsScriptFilesOrVersionChange) {
  const std::string more =
      "--set methods.mine.depends_on=[helper] --set 'methods.mine.version=[cat, version]'";
  for (const char* name : {"helper", "version"}) folder_.write(name, "1");
  ASSERT_EQ(run(more).status, 0);
  const size_t each = calls();
  run(more);
  EXPECT_EQ(calls(), each);
  size_t runs = 1;
  for (const std::string name : {"helper", "version", "mine.sh"}) {
    folder_.write(name, read_file(folder_ / name) + "\n");
    run(more);
    EXPECT_EQ(calls(), ++runs * each) << name;
  }
  ASSERT_EQ(run("--set 'perturbations={parameter: {mine.alpha: [7]}}'").status, 0);
  EXPECT_EQ(run_shell(folder_, "grep -rq '\"alpha\": 7' seen-*").status, 0);
}

TEST_F(OwnProgram, AFailureQuotesItsLogAndSparesTheOtherMethods) {
  for (const auto& [script, message] :
       Record{{"echo first; echo 'no module x' >&2; exit 4", "status 4. Its log ends: first"},
              {"true", "did not write samples.csv"},
              {R"(printf 'sample,score\ns1,1\n' > $2/out/samples.csv)", "lacks the sample s"},
              {"(echo sample,score; cut -d, -f2 $2/rows.csv | sed '1d; s/$/,high/') > $2/out/samples.csv",
               "'high'"}}) {
    folder_.write("mine.sh", script);
    const CommandResult result = run("--set 'methods.random={}'");
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.output, HasSubstr(message));
    EXPECT_EQ(read_records(folder_ / "out/metrics.csv",
                           {{"method", "random"}, {"metric", "auc"}, {"status", "failed"}})
                  .size(),
              0U);
    EXPECT_EQ(exists(folder_ / "out/logs/failure-1.log"), script.starts_with("echo"));
  }
  EXPECT_THAT(run("--set 'methods.mine.run=sh mine.sh'").output, HasSubstr("No shell is used"));
  EXPECT_THAT(run("--set methods.mine.input.columns=[response]").output, HasSubstr("which is the outcome"));
}

TEST_F(OwnProgram, ItsChildrenEndWithItsTimeoutAndWithUs) {
  folder_.write("mine.sh", "sleep 300 & echo $! >> children; echo \"$2\" >> folders; wait");
  const std::string survivors =
      "for try in $(seq 200); do left=; for p in $(cat children); do grep -qs '(sleep) [^Z]' /proc/$p/stat "
      "&& left=1; done; for f in $(cat folders); do [ -e $f ] && left=1; done; [ -z $left ] && exit 0; sleep "
      "0.05; done; exit 1";
  EXPECT_THAT(run("--set methods.mine.timeout=0.2 --set replicates=1").output, HasSubstr("timeout of 0.2 s"));
  EXPECT_EQ(run_shell(folder_, survivors).status, 0);
  EXPECT_EQ(run_shell(folder_,
                      "rm children folders; phenoproof run study.yaml --out out --threads 1 & while [ ! -s "
                      "folders ]; do sleep 0.05; done; kill -KILL $!; " +
                          survivors)
                .status,
            0);
}

TEST(SlowPrograms, TheExamplesInPythonAndRFindThePlantedSignal) {
  const Scratch folder;
  const std::string python = "/usr/bin/python3";
  if (run_shell(folder, python + " -c 'import sklearn' && Rscript -e 'library(glmnet); library(jsonlite)'")
          .status != 0)
    GTEST_SKIP() << "scikit-learn, glmnet or jsonlite is not installed.";
  const CommandResult result = run_shell(
      folder, fmt::format("phenoproof run '{}' --out out --set replicates=1 --set 'perturbations={{}}' --set "
                          "'methods.logistic.run=[{}, logistic.py]' --set 'methods.logistic.version=[]'",
                          (source_folder() / "examples/programs.yaml").string(), python));
  ASSERT_EQ(result.status, 0) << result.output;
  for (const std::string method : {"logistic", "glmnet"}) {
    EXPECT_GT(numbers_of(read_records(folder / "out/metrics.csv",
                                      {{"method", method}, {"metric", "auc"}, {"split", "cv"}}))
                  .at(0),
              0.9)
        << method;
    EXPECT_THAT(read_records(folder / "out/genes.csv", {{"method", method}}), Not(IsEmpty()));
  }
}

}  // namespace
}  // namespace phenoproof
