#include <cmath>

#include "harness/study/study_data.hpp"
#include "tests/support/studies.hpp"

namespace phenoproof {
namespace {

class SummarySteps : public testing::Test {
 protected:
  // The features of the cohort's rows once the step has run.
  FeatureTable prepared(const std::string& step,
                        const std::string& reading = "features: [A, B, C, D], sample: sample") {
    const Study study = load_study(folder_.write("study.yaml", fmt::format(R"(
cohorts:
  blood: {{path: cells.csv, {}, outcome: {{column: response, positive: R}}, prepare: [{}]}}
methods: {{random: {{}}}}
)",
                                                                           reading, step)),
                                   {}, registry_);
    StudyData data(study);
    const Cells& cells = data.selection(0).cells;
    return FeatureTable::of(cells.matrix, cells.gene_names().names);
  }

  Scratch folder_;
  Registry registry_ = built_in_registry();
  Path cells_ = folder_.write("cells.csv", R"(cell,A,B,C,D,sample,cell_type,response
c1,100,0,50,10,s1,T,R
c2,75,25,40,20,s1,T,R
c3,50,50,30,30,s1,NK,R
c4,25,75,20,40,s2,NK,NR
c5,0,100,10,50,s2,NK,NR
)");
};

TEST_F(SummarySteps, FractionsAreEachTypesShareOfASample) {
  const FeatureTable table = prepared("{fractions: {}}");
  EXPECT_EQ(table.names, (Names{"NK", "T"}));
  EXPECT_THAT(table.values[0], Pointwise(DoubleNear(1e-6), Numbers{1.0 / 3, 1}));
  EXPECT_THAT(error_of([&] { prepared("{fractions: {min_cells: 4}}"); }), HasSubstr("has so many cells"));
}

TEST_F(SummarySteps, PseudobulkSumsOneTypesCounts) {
  EXPECT_THAT(prepared("{keep: {cell_type: NK}}, {pseudobulk: {}}").values[0],
              Pointwise(DoubleNear(1e-5), Numbers{std::log1p(1e4 * 50 / 160), std::log1p(1e4 * 25 / 320)}));
}

TEST_F(SummarySteps, DeconvolutionRecoversTheMixtures) {
  const Numbers shares{1, 0.75, 0.5, 0.25, 0};
  std::string types = "gene,T,NK\n";
  std::string mixtures = "gene,m0,m1,m2,m3,m4\n";
  for (int gene = 0; gene < 200; ++gene) {
    const int t = gene * 37 % 101;
    const int nk = gene * 53 % 97;
    types += fmt::format("g{},{},{}\n", gene, t, nk);
    mixtures += fmt::format("g{}", gene);
    for (const double share : shares) mixtures += fmt::format(",{}", share * t + (1 - share) * nk);
    mixtures += "\n";
  }
  folder_.write("types.csv", types);
  folder_.write("cells.csv", mixtures);
  folder_.write("outcomes.csv", "name,response\nm0,R\nm1,R\nm2,R\nm3,NR\nm4,NR\n");
  const FeatureTable table = prepared("{deconvolve: {signatures: types.csv}}", "metadata: outcomes.csv");
  EXPECT_THAT(table.values[1], Pointwise(DoubleNear(0.02), shares));
}

}  // namespace
}  // namespace phenoproof
