#include <cmath>

#include "harness/expression/enrichment.hpp"
#include "harness/expression/gene_matching.hpp"
#include "harness/expression/gsva.hpp"
#include "harness/expression/normalise.hpp"
#include "harness/expression/signature.hpp"
#include "harness/numerics/correlation.hpp"
#include "harness/numerics/rank_tests.hpp"
#include "tests/support/expression.hpp"

namespace phenoproof {
namespace {

SignatureScores scored(const Cells& cells, const Signature& signature, const SignatureScoring& scoring) {
  const Profiles values = cell_values(cells.matrix, cells.scale, scoring);
  return score_signature(values, cells.gene_names(), signature, scoring, reference_for(values, scoring),
                         Random(hash_of(1)));
}

const Signature kSigned{{"G00003", "G00010", "G00041"}, {"G00007", "G00020"}};

class EveryScore : public testing::TestWithParam<std::string> {
 protected:
  SignatureScoring scoring{.score = static_cast<SetScore>(*position_of(kSetScoreNames, GetParam())),
                           .per_cell = true,
                           .rank_cap = 20};
};

TEST_P(EveryScore, IgnoresTheOrderOfGenesAndRepeatsInTheList) {
  // So sparse that most ranks are ties.
  const Cells cells = cells_of(random_counts(30, 60, 0.15));
  Signature repeated = kSigned;
  repeated.up.push_back(repeated.up[0]);
  EXPECT_LT(largest_difference(
                scored(cells, kSigned, scoring).values,
                scored(cells.select_genes(Random(hash_of(2)).permutation(60)), repeated, scoring).values),
            1e-9);
}

TEST_P(EveryScore, RisesWithItsGenes) {
  Dense counts = random_counts(40, 300, 0.4);
  for (size_t cell = 0; cell < counts.size(); ++cell) {
    for (const size_t gene : {3U, 10U, 41U}) counts[cell][gene] = cell < 20 ? 0 : 30;
  }
  const Numbers scores = scored(cells_of(counts), {kSigned.up}, scoring).values;
  EXPECT_LT(*std::max_element(scores.begin(), scores.begin() + 20),
            *std::min_element(scores.begin() + 20, scores.end()));
}

TEST_P(EveryScore, GivesNoneWhenTooFewGenesAreThere) {
  const SignatureScores result =
      scored(cells_of(random_counts(10, 60, 0.5)), {{"G00003", "ABSENT1", "ABSENT2"}}, scoring);
  EXPECT_THAT(result.values, IsEmpty());
  EXPECT_THAT(result.notes, ElementsAre("Missing: ABSENT1, ABSENT2."));
}

INSTANTIATE_TEST_SUITE_P(Signatures, EveryScore, testing::ValuesIn(kSetScoreNames),
                         [](const auto& test) { return test.param; });

TEST(Signatures, UcellIsItsFormula) {
  const Dense counts = random_counts(25, 60, 0.3);
  for (const size_t cap : {10U, 50U, 1500U}) {
    Numbers expected;
    const auto most = static_cast<double>(std::min<size_t>(cap, 60));
    for (const std::vector<float>& cell : counts) {
      const Numbers ranks = average_ranks(differences(Numbers(60), {cell.begin(), cell.end()}));
      const double sum = std::min(ranks[3], most) + std::min(ranks[10], most) + most;
      expected.push_back(1 - (sum - 6) / (3 * most - 6));
    }
    EXPECT_LT(largest_difference(scored(cells_of(counts), {{"G00003", "G00010", "ABSENT"}},
                                        {.score = SetScore::ucell, .rank_cap = cap})
                                     .values,
                                 expected),
              1e-12);
  }
  EXPECT_THAT(error_of([&] { scored(cells_of(counts), kSigned, {.score = SetScore::ucell, .rank_cap = 3}); }),
              HasSubstr("at most 2 genes"));
}

TEST(Signatures, AConstantGeneIsLeftOutAndListed) {
  Dense values = random_counts(12, 60, 0.8);
  for (std::vector<float>& row : values) row[10] = 0.1F;
  const Cells cells = cells_of(values, Scale::log);
  const SignatureScores with = scored(cells, {kSigned.up}, {});
  EXPECT_THAT(with.notes, ElementsAre(HasSubstr("constant: G00010")));
  EXPECT_EQ(with.values, scored(cells, {{"G00003", "G00041"}}, {}).values);
}

TEST(Signatures, ModuleControlsCancelAGenesOwnLevel) {
  Dense values = random_counts(200, 2400, 0.5);
  for (std::vector<float>& row : values) {
    for (size_t gene = 0; gene < 1200; ++gene) row[gene] += 10;
  }
  const Cells cells = cells_of(values, Scale::log);
  EXPECT_GT(mean(scored(cells, {kSigned.up}, {.score = SetScore::mean}).values), 12);
  EXPECT_NEAR(mean(scored(cells, {kSigned.up}, {.score = SetScore::module}).values), 0, 0.1);
}

TEST(Signatures, GsvaOnMergedPointsFollowsTheExactOne) {
  const Profiles values = cell_values(cells_of(random_counts(1500, 100, 0.3)).matrix, Scale::counts, {});
  const GeneSets sets{{1, 5, 9, 30, 77}};
  EXPECT_GT(pearson(gsva(values, sets, learn_reference(values, ReferencePoints::all), {})[0],
                    gsva(values, sets, learn_reference(values, ReferencePoints::bounded), {})[0]),
            0.999);
}

TEST(Markers, TiedZerosAgreeWithThePlainTestBothWays) {
  Dense values = random_counts(200, 3, 0.1);
  Indices groups;
  std::array<Numbers, 2> sides;
  for (std::vector<float>& row : values) {
    row[2] = 0;
    sides[groups.emplace_back(groups.size() < 70 ? 0 : 1)].push_back(row[0]);
  }
  for (const std::vector<Marker>& markers :
       find_markers(Matrix(sparse_from(values)), Scale::log, {"a", "b", "c"}, groups, 2, {0, 0, false})) {
    const Indices order = order_by(3, [&](uint32_t k) { return markers.at(k).gene; });
    EXPECT_NEAR(markers[order[0]].p, rank_sum_p(sides[0], sides[1]), 1e-12);
    EXPECT_EQ(markers[order[2]].p, 1);
  }
}

TEST(Markers, TheFormulaDecidesBetweenARareAndACommonGene) {
  Dense values(100, {0, 2});
  Indices groups(100, 1);
  for (size_t cell = 0; cell < 50; ++cell) {
    values[cell] = {cell < 20 ? 0.5F : 0, 3};
    groups[cell] = 0;
  }
  const auto best = [&](FoldChange formula) {
    return find_markers(Matrix(sparse_from(values)), Scale::log, {"rare", "common"}, groups, 2,
                        {.formula = formula})[0]
        .at(0)
        .gene;
  };
  EXPECT_EQ(best(FoldChange::seurat4), 1U);
  EXPECT_EQ(best(FoldChange::seurat5), 0U);
  EXPECT_EQ(best(FoldChange::scanpy), 0U);
}

TEST(Enrichment, OverRepresentationIsTheHypergeometricTail) {
  // Of 10 genes, 3 are drawn: all from a set of 4 in 4 of 120 ways, and at least two in 40.
  const std::vector<Enrichment> found = over_representation({0, 1, 2}, {{0, 1, 2, 3}, {1, 2, 8, 9}, {7}}, 10);
  EXPECT_THAT((Numbers{found[0].p, found[1].p, found[2].p, found[0].p_adjusted, found[0].effect}),
              Pointwise(DoubleNear(1e-12), Numbers{4 / 120.0, 40 / 120.0, 1, 0.1, 2.5}));
}

TEST(Enrichment, GseaFindsBothEndsAndHoldsItsLevel) {
  Random random(hash_of(3));
  Numbers statistics(1000);
  for (double& value : statistics) value = random.normal();
  const Indices order = order_of(statistics);
  GeneSets sets{{order.end() - 20, order.end()}, {order.begin(), order.begin() + 20}};
  while (sets.size() < 1002) sets.push_back(random.subset(1000, 10 + sets.size() % 30));
  const std::vector<Enrichment> found = preranked_gsea(statistics, sets, 2000, random);
  EXPECT_GT(found[0].effect, 2);
  EXPECT_LT(found[1].effect, -2);
  EXPECT_LT(std::max(found[0].p, found[1].p), 0.002);
  EXPECT_EQ(distinct(found[0].genes), distinct(sets[0]));
  EXPECT_EQ(distinct(found[1].genes), distinct(sets[1]));
  // 50 are expected, with a deviation of 7.
  EXPECT_NEAR(
      std::count_if(found.begin() + 2, found.end(), [](const Enrichment& set) { return set.p <= 0.05; }), 50,
      21);
}

TEST(GeneNames, AnExactMatchWinsAndAnAliasMustBeUnique) {
  EXPECT_THAT(match_genes({{"WARS", "IL8", "NKX2", "cd8a"}}, {{"CD8A", "NKX2-1", "WARS1"}}),
              ElementsAre(2, kAbsent, kAbsent, 0));
  EXPECT_THAT(match_genes({{"WARS", "WARS1"}}, {{"WARS1"}}), ElementsAre(kAbsent, 0));
  EXPECT_THAT(
      match_genes({{"MCM2", "OLD"}},
                  {{"CCNL1", "MCM2", "MCM7"}, {}, {{"MCM2", "MCM7"}, {"OLD", "CCNL1"}, {"OLD", "MCM7"}}}),
      ElementsAre(1, kAbsent));
  EXPECT_THAT(match_genes({{"IL7R", "ENSG00000126353"}},
                          {{"ENSG00000126353.4", "ENSG00000168685.15"}, {"CCR7", "IL7R"}}),
              ElementsAre(1, 0));
}

}  // namespace
}  // namespace phenoproof
