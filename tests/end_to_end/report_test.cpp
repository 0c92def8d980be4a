#include <pugixml.hpp>
#include <set>

#include "harness/expression/simulator.hpp"
#include "harness/io/h5ad_writer.hpp"
#include "reports/figures/figures.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

const std::string kOddClass = "=1+1 <u>\"responders\" & 'co'</u> with a long name";
const std::string kOddGene = "@<script>alert(1)</script>|*x*";

// It calls for every kind of figure, under names that are long and look like markup.
const std::string kOddStudy = R"(study: <img src=x onerror=alert(1)> & a study
cohorts:
  "-<u>first</u> cohort, of the many that were collected for this":
    path: cells.h5ad
    sample: sample
    patient: patient
    outcome: {column: response, positive: {matches: ^=}, negative: NR}
  sized: {like: "-<u>first</u> cohort, of the many that were collected for this", outcome: {column: shrinkage, continuous: true}}
  followed: {simulate: {bulk: true, patients: 40, samples_per_patient: 1, genes: 110}, outcome: {time: months, event: died, adjust: [age, sex]}}
  responders: {like: followed, outcome: {column: response, positive: R}}
  states: {like: sized, outcome: {column: state, order: [memory, effector, exhausted]}}
  blood: {like: sized, prepare: [{fractions: {of: state}}], outcome: {cohort: tumour}}
  tumour: {like: sized, prepare: [{fractions: {of: cell_type, per: patient}}], outcome: none}
train: "-<u>first</u> cohort, of the many that were collected for this"
cross_validation: {folds: 2}
methods:
  "+pencil_with_a_name_as_long_as_anyone_would_make_it_<u>x</u>": {use: pencil, variable_genes: 40, warm_up_steps: 80, steps: 40, c: 0.15}
  größe/大小: {use: pseudobulk_logistic, train: sized}
  pseudobulk_logistic: {}
  "<u>risk</u>": {use: lasso_cox, train: followed, genes: [IL7R, TOX, LAG3, SELL], folds: 3, screen_p: 1}
  centroid: {train: responders, genes: {random: 12}, eliminate: {size: 5}}
  psupertime: {train: states, variable_genes: 30, permutations: none}
  blood_to_tumour: {train: blood, splits: 20, cross_validation: none}
perturbations:
  subsample_cells: {"<u>a level with a long name, that goes on and on, 1</u>": 0.5, "=2": 0.7, x3: 0.9}
describe: {signatures: [exhausted], pathways: {path: sets.gmt, min_size: 2}}
replicates: 2
permutations: 2
bootstrap: 50
figures:
  ../my figure:
    width: 150
    columns: 3
    panels:
      a: {plot: embedding, feature: exhausted}
      b: {plot: boxes, split: cv, title: <u>A title of one's own</u>}
      c: {plot: shares}
      d: {plot: venn, span: 2}
      e: {plot: forest}
)";

class Report : public testing::Test {
 protected:
  void SetUp() override {
    Dataset cells = simulate_cohort(
        {.patients = 8, .cells = 400, .genes = 110, .depth = 300, .responder_share = 0.5, .effect = 3});
    cells.genes[*position_of(cells.genes, "CCR7")] = kOddGene;
    cells.metadata["response"] = Column({"NR", kOddClass}, cells.metadata["response"].codes());
    cells.metadata["sample"] = Column(
        [&] {
          Names names = cells.metadata["sample"].levels();
          names[0] = "=HYPERLINK(\"x\") Zoë \x1b[31m \xe9";
          return names;
        }(),
        cells.metadata["sample"].codes());
    write_h5ad(folder / "cells.h5ad", cells);
    folder.write(
        "sets.gmt",
        "SET_<u>WITH_A_NAME_THAT_RUNS_ON_FOR_FAR_LONGER_THAN_A_FIGURE_HAS_ROOM_FOR_IN_THREE_LINES_OF_ITS_"
        "AXIS_LABELS\tna\tIL7R\tTCF7\tSELL\n=tired\tna\tLAG3\tTOX\tTIGIT\nother\tna\tLYZ\tCD14\tCD19\n");
    std::string study = kOddStudy;
    const std::string rule = "{matches: ^=}";
    study.replace(study.find(rule), rule.size(), fmt::format("{:?}", kOddClass));
    folder.write("study.yaml", study);
  }

  void run(const std::string& command) const {
    const CommandResult result = run_shell(folder, command);
    ASSERT_EQ(result.status, 0) << result.output;
  }

  std::vector<Path> figures(const std::string& ending) const {
    std::vector<Path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "out/figures")) {
      if (entry.path().extension() == ending) paths.push_back(entry.path());
    }
    return paths;
  }

  void expect_faultless_in_browser() const {
    folder.write("browser.html", read_file(source_folder() / "tests/end_to_end/browser.html"));
    const CommandResult result =
        run_shell(folder,
                  "chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
                  "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile "
                  "--allow-file-access-from-files --enable-logging=stderr --virtual-time-budget=60000 "
                  "--dump-dom browser.html 2> log; grep CONSOLE log");
    EXPECT_THAT(result.output, HasSubstr(fmt::format("\"faults\">400: {0} figures\n1400: {0} figures</pre>",
                                                     figures(".svg").size())));
    EXPECT_THAT(result.output, Not(HasSubstr("CONSOLE")));
  }

  bool lacks(const std::string& program) const {
    return run_shell(folder, "command -v " + program).status != 0;
  }

  Scratch folder;
};

TEST_F(Report, DrawsEveryKindAndKeepsNamesAsText) {
  run("phenoproof run study.yaml --out out");
  std::set<std::string> kinds;
  std::string texts;
  for (const Path& path : figures(".svg")) {
    kinds.insert(split_words(path.stem().string(), "-")[0]);
    pugi::xml_document svg;
    ASSERT_TRUE(svg.load_file(path.c_str())) << path;
    EXPECT_TRUE(svg.select_nodes("//u | //script").empty()) << path;
    for (const pugi::xpath_node text : svg.select_nodes("//text"))
      texts += std::string(text.node().child_value()) + '\n';
    EXPECT_THAT(read_file(path), AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf ")), Not(HasSubstr("\x1b")),
                                       Not(HasSubstr(" \xe9"))))
        << path;
  }
  for (const ChartKind& kind : chart_kinds()) EXPECT_THAT(kinds, Contains(kind.name));
  EXPECT_THAT(texts, HasSubstr(kOddGene));
  for (const Path& path : figures(".csv")) {
    for (const Record& row : read_records(path)) {
      for (const auto& [column, field] : row)
        EXPECT_TRUE(field.find_first_of("=+-@") != 0 || parse_number(field)) << path << field;
    }
  }
  EXPECT_THAT(read_file(folder / "out/summary.md"),
              AllOf(HasSubstr("\\<u\\>first"), Not(testing::ContainsRegex("[^\\]<u"))));
}

TEST_F(Report, FiguresShowTheTablesNumbers) {
  run("phenoproof run study.yaml --out out --set 'methods={simple: {use: pseudobulk_logistic}}' --set "
      "'figures={r: {panels: {a: {plot: roc}}}, c: {panels: {a: {plot: confusion}}}}'");
  const auto metric = [&](const std::string& name) {
    return numbers_of(read_records(folder / "out/metrics.csv",
                                   {{"metric", name}, {"split", "cv"}, {"perturbation", "none"}}))
        .at(0);
  };
  const Numbers x = numbers_of(read_records(folder / "out/figures/r.csv"), "false_positive_rate");
  const Numbers y = numbers_of(read_records(folder / "out/figures/r.csv"), "true_positive_rate");
  double area = 0;
  for (size_t i = 1; i < x.size(); ++i) area += (x[i] - x[i - 1]) * (y[i] + y[i - 1]) / 2;
  EXPECT_NEAR(area, metric("auc_pooled"), 1e-6);
  double right = 0;
  for (const Record& row : read_records(folder / "out/figures/c.csv"))
    right += row.at("truth") == row.at("call") ? *parse_number(row.at("n")) : 0;
  EXPECT_EQ(right / 16, metric("accuracy"));
  EXPECT_NEAR(mean(numbers_of(read_records(folder / "out/null.csv", {{"split", "cv"}}))), metric("null_mean"),
              1e-12);
}

TEST_F(Report, IsRedrawnToTheSameBytesWithoutTheData) {
  run("sed -i 's/sample: sample/sample: patient/' study.yaml && phenoproof run study.yaml --out out && cp -r "
      "out before && rm -r cells.h5ad out/figures out/report.html out/.phenoproof && phenoproof report out");
  expect_same_results(folder / "before", folder / "out");
  folder.write("other.yaml", "figures: {new: {panels: {a: {plot: violin, feature: exhasted}}}}");
  EXPECT_THAT(run_shell(folder, "phenoproof report out --figures other.yaml").output,
              AllOf(HasSubstr("other.yaml:1"), HasSubstr("nearest is 'exhausted'")));
  EXPECT_TRUE(exists(folder / "out/figures/new.svg"));
  EXPECT_FALSE(exists(folder / "out/figures" / (file_name_for("../my figure") + ".svg")));
  EXPECT_EQ(read_file(folder / "out/metrics.csv"), read_file(folder / "before/metrics.csv"));
}

TEST_F(Report, MakesPdfAndPngOrSaysWhatItNeeds) {
  EXPECT_THAT(run_shell(folder, "P=$(command -v phenoproof); PATH= $P run study.yaml --format pdf").output,
              HasSubstr("librsvg2-bin"));
  if (lacks("rsvg-convert")) GTEST_SKIP() << "rsvg-convert is not installed.";
  run("phenoproof run study.yaml --out out --format pdf,png --set 'methods={pseudobulk_logistic: {}}' --set "
      "'figures={}'");
  for (const auto& [ending, start] : Record{{".pdf", "%PDF"}, {".png", "\x89PNG"}}) {
    EXPECT_EQ(figures(ending).size(), figures(".svg").size());
    for (const Path& path : figures(ending)) EXPECT_TRUE(read_file(path).starts_with(start)) << path;
  }
}

using SlowReport = Report;

TEST_F(SlowReport, OpensInABrowserWithNothingClippedOrOverlapping) {
  if (lacks("chromium")) GTEST_SKIP() << "chromium is not installed.";
  run("phenoproof run study.yaml --out out");
  expect_faultless_in_browser();
}

TEST_F(SlowReport, StaysWithinAPhoneWithTwentyMethodsAndThirtyLevels) {
  if (lacks("chromium")) GTEST_SKIP() << "chromium is not installed.";
  std::string methods;
  std::string levels;
  for (int k = 1; k <= 20; ++k)
    methods +=
        fmt::format("a_method_with_quite_a_long_name_{0}: {{use: pseudobulk_logistic, top_genes: {0}}}, ", k);
  for (int k = 1; k <= 30; ++k) levels += fmt::format("a_level_with_a_long_name_{0}: {0}, ", k);
  run(
      fmt::format("phenoproof run study.yaml --out out --set 'methods={{{}}}' --set "
                  "'perturbations={{variable_genes: {{{}}}}}' --set 'figures={{}}' --set permutations=0",
                  methods, levels));
  expect_faultless_in_browser();
}

TEST(Findings, SayWhatPredictsWhatMovesAndWhatHolds) {
  const StudyRun run(
      kSmallStudy,
      {"cohorts.second={like: first}",
       "cohorts.second.simulate={patients: 16, cells: 800, genes: 150, depth: 300, effect: 3, cohort: 2}",
       "train=first", "test=[second]",
       "methods={pseudobulk_logistic: {}, memory: {use: signature, up: [IL7R, CCR7]}}",
       "methods.exhausted={use: signature, name: exhausted}",
       "methods.unrelated={use: covariate, column: sex}",
       "perturbations={gene_order: [name], variable_genes: [5]}",
       "expect=[{method: memory, metric: auc, max: 0.6, source: Figure 1}]"});
  EXPECT_THAT(run.summary(),
              AllOf(HasSubstr(fmt::format("memory beats chance on second: AUC {:.2f}",
                                          run.value("auc", "test", {{"method", "memory"}}))),
                    HasSubstr("exhausted points the wrong way on second"),
                    HasSubstr("unrelated is no better than chance"),
                    HasSubstr("memory is no better than pseudobulk_logistic"),
                    HasSubstr("pseudobulk_logistic is sensitive to variable_genes (5)"),
                    HasSubstr("memory is exactly the same under gene_order"),
                    HasSubstr("Of 1 published claim: 1 not reproduced"),
                    HasSubstr("800 cells in 32 samples from 16 patients"), HasSubstr("(column = sex)")));
}

TEST(Findings, ASignatureHasANullOnATestCohortThoughItLearnsNothing) {
  const StudyRun run(
      kSmallStudy,
      {"cohorts.second={like: first}",
       "cohorts.second.simulate={patients: 16, cells: 800, genes: 150, depth: 300, effect: 3, cohort: 2}",
       "train=first", "test=[second]", "methods={memory: {use: signature, up: [IL7R, CCR7]}}",
       "permutations=39"});
  EXPECT_EQ(run.value("permutation_p", "test"), 0.025);
  EXPECT_THAT(run.summary(), HasSubstr("memory beats chance on second"));
}

TEST(Figures, AMistakeIsFoundBeforeAnyFit) {
  for (const auto& [figure, message] :
       Record{{"panels: {a: {plot: rock}}", "nearest is 'roc'"},
              {"panels: {a: {plot: roc, methods: [pencl]}}", "nearest is 'pencil'"},
              {"panels: {a: {plot: roc, span: 2}}", "at most 1"},
              {"width: 80, columns: 3, panels: {a: {plot: roc}}", "a panel needs 40 mm"}}) {
    EXPECT_THAT(refusal_of(kSmallStudy, {"figures={one: {" + figure + "}}"}), HasSubstr(message));
  }
}

}  // namespace
}  // namespace phenoproof
